// What differs between releases of Dubbo. test/live/dubbo.test.ts has what Java receives from the current ones.
import { expect, test } from 'vitest';
import { parseDefinition } from './definition.ts';
import { bind } from './overloads.ts';

function sent(type: string, value: unknown, release?: string, types: object[] = []) {
  const methods = [{ name: 'f', parameterTypes: [type], returnType: 'void' }];
  const definition = parseDefinition(JSON.stringify({ methods, types }), 'test');
  return bind(definition, { methods: [], release }, { method: 'f', args: [value], zone: undefined }).values[0];
}

test("an enum's constants are read under the name that Dubbo 2.7.8 gives them", () => {
  expect(() => sent('a.State', 'PAYD', '2.7.8', [{ type: 'a.State', enum: ['PAID'] }])).toThrow('not a constant');
  expect(sent('a.State', 'PAID', '2.7.8', [{ type: 'a.State', enum: ['PAID'] }])).toBe('PAID');
});

test('a time goes as text only to a release that converts text', () => {
  const releases = [undefined, '2.7.17', '2.7.18', '3.0.15', '3.1.1', '3.10.0'];
  const asText = releases.filter((release) => sent('java.time.LocalTime', '03:04', release) === '03:04:00');
  expect(asText).toEqual(['2.7.18', '3.1.1', '3.10.0']);
});

test('a type that a release cannot read is refused with its place', () => {
  expect(() => sent('java.time.LocalDate[]', ['2026-01-02'], '2.5.3')).toThrow('args[0][0] is a java.time.LocalDate');
  expect(() => sent('java.util.UUID', crypto.randomUUID(), '2.7.3')).toThrow('(2.7.3) is not known to read');
});

test('a protobuf message is named', () => {
  const message = { type: 'a.Request', properties: { memoizedIsInitialized: 'byte' } };
  expect(() => sent('a.Request', {}, '3.3.7', [message])).toThrow('protobuf messages');
});
