export * from '@colyseus/ws-transport';
