export * from '@colyseus/schema';
