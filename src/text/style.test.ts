import { expect, it } from 'vitest';
import { inStyleOf, tidy } from './style.ts';

it.each([
  ['where do i park', 'Where do I park?'],
  ['do the dishes', 'Do the dishes.'],
  ['WHERE IS MY X', 'Where is my X?'],
  ['How To Fix A Flat Tyre', 'How to fix a flat tyre?'],
  ['iPads  cost more:', 'iPads cost more.'],
  ['Stop!', 'Stop!'],
])('tidies %s', (text, tidied) => expect(tidy(text)).toBe(tidied));

it.each([
  ['where do i park', 'Where can I leave my car?', 'where can i leave my car'],
  ['call Ana on her iPad', 'Ring ana on the ipad.', 'ring Ana on the iPad'],
  ['WHERE IS MY BAG?', 'Where did my bag go?', 'WHERE DID MY BAG GO?'],
  ['How To Fix A Tyre', 'Ways to mend a tyre.', 'Ways To Mend A Tyre'],
  ['Ask Will about it!', 'will you ask Will about it.', 'Will you ask Will about it!'],
  ['$5 was taken.', 'I was charged $5.', 'I was charged $5.'],
  ['5 people wait.', 'There are 5 in line.', 'There are 5 in line.'],
  ['Shut the door.', 'Can you shut the door?', 'Can you shut the door?'],
  ['It’s late.', "It's getting late.", 'It’s getting late.'],
  ['We sail when\r\n> the tide turns.', 'When the tide turns, we sail.', 'When the tide\r\n> turns, we sail.'],
  ['Do it\nat\nonce, will you.', 'Hurry right up.', 'Hurry\nright\nup.'],
])('after %j, writes %j alike', (source, output, styled) => expect(inStyleOf(source, output)).toBe(styled));
