import { expect, it } from 'vitest';
import { brokenRule } from './check.ts';

it('rejects a candidate that only drops a long word', () => {
  expect(brokenRule('We swept, polished and left.', 'We swept and left.')).toMatch('drops a word');
  expect(brokenRule('Can you tell me where it is?', 'Where is it?')).toBeUndefined();
});

it.each([
  ['Ship order QX-71 by Friday.', 'By Friday, send order QX-71.'],
  ['Firmware 4.12.7 costs $1,204.50.', 'The price is $1,204.50 for firmware 4.12.7.'],
  ['Does NASA allow an iPad?', 'Is an iPad allowed at NASA?'],
  ['Call Ana today.', 'Ana needs a call today.'],
  ["I won't sign.", 'I will not sign.'],
  ['我有3只猫。', '猫我养了3只。'],
  ['Fix this shit.', 'Repair this shit.'],
  ['Grade the lesson.', 'Assess the class.'],
  ['Give me a hand.', 'Can you help?'],
  ["Check QX-71's status.", 'Look up the status of QX-71.'],
  ['It is $50/month.', 'It costs $50 per month.'],
  ['Thanks, I got it!', 'Thank you, it arrived!'],
  ['No, I want a refund.', 'I would like my money back.'],
  ['what is the time', 'tell me the time'],
  ['Tell me the time.', 'What time is it?'],
  ['Shut the gate.', 'Could you shut the gate?'],
  ['Shut the gate at dusk.', 'At dusk, could you shut the gate?'],
  ['is the pool open after dark', 'after dark, is there access to the pool'],
  ["Monday's class is full.", 'The class on Monday is full.'],
  ['i cant log in', 'i am unable to log in'],
  ['WHERE IS MY BAG', 'WHAT BECAME OF MY LUGGAGE'],
])('accepts %s → %s', (source, candidate) => {
  expect(brokenRule(source, candidate)).toBeUndefined();
});

it.each([
  ['Ship order QX-71.', 'Ship order QX-17.'],
  ['It costs $5.', 'It costs 5.'],
  ['Bookings fell 14%.', 'Bookings fell.'],
  ['Bookings fell.', 'Bookings fell 14%.'],
  ['Write to ana@example.com now.', 'Write to anna@example.com now.'],
  ['Drive to Tartu.', 'Drive to Tallinn.'],
  ['iPad sales rose.', 'Ipad sales went up.'],
  ['Where is the depot?', 'Where is the depot in Leeds?'],
  ['The gate is locked.', 'The gate is unlocked.'],
  ['I disapprove of it.', 'I approve of it.'],
  ["I won't sign.", 'I will sign.'],
  ['I will sign.', 'I will never sign.'],
  ['wake me at six on friday', 'wake me at seven on friday'],
  ['This is poor.', 'This is shit.'],
  ['Am I free at noon?', 'Are you free at noon?'],
  ['It costs 50 €.', 'The price is 50 £.'],
  ['Take 5 mg.', 'Swallow 5 g.'],
  ['Come at 7 a.m.', 'Arrive at 7 p.m.'],
  ['It fell to -5.', 'It dropped to 5.'],
  ['Use v2 for it.', 'Take v3 for it.'],
  ['Ring 020 7946 0958.', 'Call 020 0958 7946.'],
  ['Ask Dr. Lind.', 'Consult Dr. Lund.'],
  ['Hello {% if a %} you {% endif %} there.', 'Hi {% endif %} you {% if a %} there.'],
  ['how do i reset it', 'i reset it'],
  ['I have no idea why it is not on.', 'I have no idea why it is on.'],
  ['Come tomorrow.', 'Come today.'],
  ['Go to Baker Street.', 'Go to the Street of Baker.'],
  ['Is the gate shut?', 'The gate is closed.'],
  ['The gate is shut.', 'Is the gate closed?'],
  ['Hi {guest}.', 'Hello {Guest}.'],
  ['The gate is locked.', 'The gate is locked locked.'],
  ['The gate is locked.', 'The gate is shut and the gate is locked.'],
])('rejects %s → %s', (source, candidate) => {
  expect(brokenRule(source, candidate)).toMatch(/^It /);
});

it('holds kept strings to their count, where the source has them', () => {
  expect(brokenRule('Renew my gold plan.', 'Extend my gold plan.', ['gold plan', 'refund'])).toBeUndefined();
  expect(brokenRule('Renew my gold plan.', 'Renew my Gold plan.', ['gold plan'])).toContain('does not keep');
  expect(brokenRule('Renew my plan.', 'Renew my planner.', ['plan'])).toContain('does not keep');
  expect(brokenRule('Renew my plan.', 'Renew the plan, my plan.', ['plan'])).toContain('does not keep');
});

it.each([
  ['Can I cancel the order?', 'Can you cancel the order?'],
  ['You will be charged.', 'Will you be charged?'],
])('does not take %s for a command that may become %s', (source, candidate) => {
  expect(brokenRule(source, candidate)).toBeDefined();
});
