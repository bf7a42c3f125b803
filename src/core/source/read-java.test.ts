import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadJavaReader } from './read-java.ts';

const read = await loadJavaReader();
const methodsOf = (text: string) =>
  read(text).classes.flatMap((owner) =>
    owner.methods.map(({ name, parameters }) => `${owner.name}.${name}(${parameters.join(', ')})`),
  );

const source = `package com . shop; // 订单 😀
import java.util.*;
import static com.shop.Names.CREATE;
/** interface Fake { void no(); } */
public sealed interface Orders<T extends Base & Serializable> extends Crud<T, Long> permits A {
    String A = "void no();", B = """
        } interface Fake { void no(); }
        """;
    /* 下单 😀 */ Order 创建(@NotNull(message = "a, b)") final Map<String , /* ids */ List<? extends @Valid Long>> ids);
    <K> void tag(int codes[], java.lang.@NonNull String @A [] [] grid, @Size(max = 3) String... tags);
    record Line(long id, int count) { Line { } Line twice() { return new Line(id, 2) { void no() {} }; } }
    enum Kind { A { void no() {} }, B; int rank(char c) { return c == '}' ? 1 : switch (this) { case A -> 2; default -> 3; }; } }
}
`;

test('reads declarations, and nothing in comments, strings or bodies', () => {
  expect(methodsOf(source)).toEqual([
    'com.shop.Orders.创建(Map<String, List<? extends Long>>)',
    'com.shop.Orders.tag(int[], java.lang.String[][], String[])',
    'com.shop.Orders$Line.twice()',
    'com.shop.Orders$Kind.rank(char)',
  ]);
  expect(read(source).imports).toEqual(['java.util.*', 'com.shop.Names.CREATE']);
  expect(read(source).classes[0]).toMatchObject({ interfaces: ['Crud<T, Long>'], variables: new Map([['T', 'Base']]) });
});

test.for([
  ['LF', source],
  ['CRLF', source.replaceAll('\n', '\r\n')],
  ['CR', source.replaceAll('\n', '\r')],
  ['a BOM', `\uFEFF${source}`],
] as const)("with %s, a position is the editor's", ([, text]) => {
  expect(methodsOf(text)).toEqual(methodsOf(source));
  expect(read(text).classes[0].methods[0].at).toEqual({ line: 8, character: source.split('\n')[8].indexOf('创建') });
});

test.for([
  [String.raw`"a\"b\\n\t\u4e0b\101"`, 'a"b\\n\t下A'],
  ['"""\n    one\n      two\\\n    """', 'one\n  two'],
  ['"""\n    下单"""', '下单'],
])('the string %s', ([literal, text]) => {
  expect(read(`class A { String s = ${literal}; }`).classes[0].fields[0].value).toEqual([{ text }]);
});

test.for([
  'interface A {\n void first(int a);\n Order\n void last();\n}',
  'interface A {\n void first(int a);\n Order get(long \n void last();\n}',
  'interface A {\n void first(int a);\n @\n void last();\n}',
  'interface A {\n void first(int a);\n void last();\n',
  'class A {\n void first(int a) { orders. }\n void last() {}\n}',
  'class A {\n void first(int a) {}\n void last() { if (a) {\n}',
  'import module java.base;\nclass A {\n A(int a) { check(a); super(); }\n void first(int a) { if (a instanceof P(int _, _)) {} }\n}',
])('half-typed or very new code keeps its finished methods: %j', (text) => {
  expect(methodsOf(text)).toContain('A.first(int)');
});

test('whatever is cut out or typed in, a method is where it is said to be', async () => {
  const at = fc.nat(source.length);
  const typed = fc.constantFrom('', '{', '}', '(', '<', '"', '"""', '/*', '@', '\n', '中', ' class ');
  await fc.assert(
    fc.property(at, fc.nat(40), typed, (from, count, added) => {
      const text = source.slice(0, from) + added + source.slice(from + count);
      const methods = read(text).classes.flatMap((owner) => owner.methods);
      return methods.every(({ name, at: { line, character } }) => text.split('\n')[line].startsWith(name, character));
    }),
    { numRuns: 500 },
  );
});
