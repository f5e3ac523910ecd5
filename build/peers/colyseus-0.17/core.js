export * from "@colyseus/core";
