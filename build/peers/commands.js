import { createInterface } from 'node:readline';

// Prints a server's address, then answers build/compare's "publish ROOMS EVENT"
// until the input ends.
export async function obey(http, publish) {
  console.log(`127.0.0.1:${http.address().port}`);
  for await (const line of createInterface({ input: process.stdin })) {
    const [, rooms, json] = line.split(' ');
    const [count, event] = [Number(rooms), JSON.parse(json)];
    for (let room = 0; room < count; room++) publish(room, event);
    console.log(0);
  }
  process.exit();
}
