// Loads a Colyseus package in the version named by the program's first argument.
const scopes = { 0.17: 'colyseus-0.17', 0.18: '@colyseus' };

export const load = (name) => import(`${scopes[process.argv[2]]}/${name}`);
