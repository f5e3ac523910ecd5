export * from "@colyseus/sdk";
