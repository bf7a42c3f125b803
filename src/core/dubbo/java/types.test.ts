import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { orProblem, runs } from '../../../../test/support/fuzz.ts';
import { isProblem, Problem } from '../../problem.ts';
import { ARRAY, erased, parseTypes, showType, type JavaType } from './types.ts';

test.for([
  ['java.util.Map<java.lang.Long, java.util.List<a.b.Item>>', 'java.util.Map', 'Map<Long, List<Item>>'],
  ['lab.Model.Order[][]', 'lab.Model$Order[][]', 'Order[][]'],
  ['String...', 'java.lang.String[]', 'String[]'],
  ['java.util.List<? extends a.Item>', 'java.util.List', 'List<Item>'],
  ['com.Acme.api.Order', 'com.Acme.api.Order', 'Order'],
  ['T', 'java.lang.Object', 'T'],
])('%s goes on the wire as %s', ([written, wire, shown]) => {
  expect(parseTypes(written).map((type) => [erased(type), showType(type)])).toEqual([[wire, shown]]);
});

test('a written type parses back to itself', async () => {
  const name = fc.constantFrom('int', 'a.B', 'a.b.C$D', 'java.util.List');
  const { type } = fc.letrec<{ type: JavaType }>((tie) => ({
    type: fc.oneof(
      { maxDepth: 3 },
      fc.record({ name, args: fc.constant([]) }),
      fc.record({ name, args: fc.array(tie('type'), { maxLength: 2 }) }),
      fc.record({ name: fc.constant(ARRAY), args: fc.tuple(tie('type')) }),
    ),
  }));
  const write = (given: JavaType): string =>
    given.name === ARRAY
      ? `${write(given.args[0])}[]`
      : given.name + (given.args.length > 0 ? `<${given.args.map(write).join()}>` : '');
  await fc.assert(
    fc.property(fc.array(type), (types) => {
      expect(parseTypes(types.map(write).join(', '))).toEqual(types);
    }),
  );
});

test.for(['List<', 'a.B>', 'int,,long', '1x', 'a b', `${'A<'.repeat(9000)}B`])('%.20s is refused', (written) => {
  expect(() => parseTypes(written)).toThrow(Problem);
});

test('any mix of tokens gives a Problem, or types whose wire names read back as themselves', async () => {
  const unit = fc.constantFrom(...'a.B|int|List|T|.|C|$|<|>|,|[|]|[]|...|? extends |?| |类|1'.split('|'));
  await fc.assert(
    fc.property(fc.string({ unit, maxLength: 8 }), (written) => {
      const types = orProblem(() => parseTypes(written));
      const names = isProblem(types) ? [] : types.map(erased);
      expect(parseTypes(names.join()).map(erased)).toEqual(names);
    }),
    runs(2000),
  );
});
