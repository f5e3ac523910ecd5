export * from "@colyseus/schema";
