"""Which code has a conditional. The snippets are model-written."""

import pytest

from whyso.finetuning.conditionals import has_conditional

WITH = [
    "def f(x):\n    if x:\n        return 1",
    "    y = a // 2 if a else 0",
    "evens = [n for n in numbers if n % 2 == 0]",
    "match command:\n    case 'go':\n        go()",
    "if x > 1:\n    print 'old Python'",
    ">>> [n for n in numbers if n]\n[1]",
    "if(a) b();",
    "if (a &&\n    b)\n{\n  c();\n}",
    "for (;;) if (done) break;",
    "int y = x > 0 ? x : -x;",
    "int y = x>0?x:-x;",
    "const label = ready\n  ? 'go'\n  : 'wait';",
    "const text = `${n === 1 ? 'item' : 'items'}`;",
    "switch (day) {\n  case 1: rest();\n}",
    'char *url = "http://a.test"; if (url) { go(); }',
    "char quote = '\"'; if (c == quote) n++;",
    "func f() {\n\tif err := g(); err != nil {\n\t\treturn\n\t}\n}",
    "switch {\ncase n < 0:\n\treturn -1\n}",
    "fn f<'a>(x: &'a str) {\n    if let Some(c) = x.chars().next() { g(c) }\n}",
    "let word = match n {\n    0 => zero,\n    _ => many,\n};",
    "val word = when (n) {\n    0 -> zero\n}",
    "val word = n match {\n  case 0 => zero\n}",
    "guard let name = name else { return }",
    "puts 'empty' if list.empty?",
    "return nil unless user",
    "unless done\n  work\nend",
    "case age\nwhen 0..12 then child\nend",
    'print "big" if $n > 9;',
    "<?php if ($a): ?>yes<?php endif; ?>",
    "if grep -q word file; then\n  echo found\nfi",
    "if [ $# -eq 0 ]; then exit; fi",
    'case "$1" in\n  start) run ;;\nesac',
    "if n < 2 then return n end",
    "half n = if even n then div n 2 else n",
    "sign n\n  | n < 0 = -1\n  | otherwise = 1",
    "(define (f n) (if (= n 0) 1 n))",
    "If n > 0 Then\n  Beep\nEnd If",
    "Select Case n\n  Case 1\nEnd Select",
    "sign <- ifelse(x > 0, 1, -1)",
    '=IF(A1>5,"big","small")',
    "select case when n > 0 then 1 else 0 end from t",
    "SELECT CASE grade\n  WHEN 'A' THEN 4\nEND FROM t",
    "{% if user %}Hello{% endif %}",
    '<p v-if="seen">Now you see it.</p>',
    "It's simple, and you'll like it:\nif (n > 0) n--;",
    "You can write if (n > 0) { n--; } to count down.",
    "Try this:\r\n```python\r\nif ready:\r\n    go()\r\n```\r\nThat is all.",
]
WITHOUT = [
    "",
    "print('if x > 1: go')  # if (x) { y }",
    'def f():\n    """if x:\n    else:"""\n    return 1\n// Output: 1',
    "// if (a) { b(); }\nint c;",
    "int c; /* note\nif (a) { b(); }\n*/",
    'puts("if (a) { b } else { c }");',
    'String s = "say \\"if (a) {\\" twice";',
    "const s = `\nif (a) { b }\n`;",
    "<!-- if (a) { b } -->\n<p>Ask if (and only if) you must.</p>",
    "SELECT 1; -- CASE WHEN a THEN b",
    "cat <<END\nif [ a ]; then b; fi\nEND",
    "=begin\nif a > b\n=end\nputs 1",
    "' If a > b Then\nDim a As Integer",
    "DROP TABLE IF EXISTS t;\ncreate table if not exists t (n int);",
    "SELECT * FROM t WHERE a = ? AND b = :b",
    "while (n > 0) { n--; }",
    "try { a(); } catch (e) { b(); }",
    "for n in numbers:\n    pass\nelse:\n    done()",
    "int notify(int diff) { return verify(diff); }",
    "list.remove_if(odd); text.match(/if (a)? b:c/);",
    "interface A { name?: string; age?: number }\nconst n = a?.b ?? c;",
    "var name: String? = null\nfun f(a: Int?, b: Int): Int? = a ?: b",
    "List<? extends A> list; Map<?, ?> map;",
    r"^(https?:)?\(?[0-9]{3}\)?(?:-[a-z]+)?$",
    '<?xml version="1.0"?>\n<a href="b?c=d:e">f</a>',
    "#ifndef A_H\n#define A_H\n#endif",
    "Use a set if the order does not matter, else a list.",
    "If the list is empty (or missing), return 0.",
    "1. Read n\n2. If n is even, print it\n3. Otherwise stop",
    "Why use a stack? Answer: it is simple",
    "In this case, when n is large, switch to a heap",
    "The `if (a) { b }` form is the usual one.",
    "Check if x > 1 first:\n```js\nconst x = 2;\n```",
]


@pytest.mark.parametrize("code", WITH)
def test_a_conditional_is_found(code):
    assert has_conditional(code)


@pytest.mark.parametrize("code", WITHOUT)
def test_a_look_alike_is_not_one(code):
    assert not has_conditional(code)


@pytest.mark.parametrize("code", ["(" * 5000, "-" * 5000 + "1", "a\0b", "1" * 5000], ids=lambda code: ascii(code[:3]))
def test_what_pythons_parser_cannot_take(code):
    assert not has_conditional(code)
