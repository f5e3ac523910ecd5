export * from '@colyseus/sdk';
