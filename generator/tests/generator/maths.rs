//! Formulas that must mean the same, and formulas that must not stop a build. `cases/maths.txt` has the markup.

use crate::harness::Book;

/// The page of each text, built in one book with the given settings.
fn pages(settings: &str, texts: &[&str]) -> Vec<String> {
    let paths: Vec<String> = (0..texts.len()).map(|index| format!("src/{index}.md")).collect();
    let mut files: Vec<_> = paths.iter().map(String::as_str).zip(texts.iter().copied()).collect();
    files.push(("book.toml", settings));
    let book = Book::new(&files).bare();
    book.build();
    (0..texts.len()).map(|index| book.read(&format!("book/{index}.html"))).collect()
}

#[track_caller]
fn assert_alike(settings: &str, pairs: &[(&str, &str)]) {
    let given = pages(settings, &pairs.iter().map(|pair| pair.0).collect::<Vec<_>>());
    let plain = pages("", &pairs.iter().map(|pair| pair.1).collect::<Vec<_>>());
    for ((pair, given), plain) in pairs.iter().zip(given).zip(plain) {
        assert!(given.contains("<math"), "{} holds no maths", pair.0);
        assert_eq!(given, plain, "{}", pair.0);
    }
}

#[test]
fn a_macro_means_what_it_stands_for() {
    assert_alike(
        "[maths.macros]\nnorm = '\\lVert #1 \\rVert'\n'\\R' = '\\mathbf{R}'",
        &[
            (r"$a + \dots + b, \dots, c$", r"$a + \cdots + b, \ldots, c$"),
            (r"$\root 3 \of x \underbrace{a}\limits_b$", r"$\sqrt[3]{x} \underbrace{a}_b$"),
            (r"$$c = $5 \textsuperscript{th} \not\!R$$", r"$$c = \$5 {}^{\text{th}} \mathrlap{\mkern7mu/}\!R$$"),
            (r"$\norm{\R}$", r"$\lVert \mathbf{R} \rVert$"),
            (r"$\newcommand{\p}[2][2]{#2^{#1}}$$\p x \p[3]{y}$", r"$x^{2} y^{3}$"),
            (r"$\def\pair(#1,#2){#2+#1} \pair(a,{b,c})$", r"${b,c}+a$"),
            (r"$\def\ab{a+b} \frac\ab c$", r"$\frac{a+b}{c}$"),
            (r"$\def\f#1{(#1)} \f{\f{x}} \f y$", r"$((x))(y)$"),
            (r"$\let\old\phi \def\phi{\old'} \phi$", r"$\phi'$"),
            (r"$\def\a{1} \edef\b{\a} \def\a{2} \b+\a$", r"$1+2$"),
            (r"$\def\outer#1{\def\inner##1{#1-##1}} \outer a \inner b$", r"$a-b$"),
            (r"$\providecommand{\alpha}{x} \providecommand{\new}{y} \alpha\new$", r"$\alpha y$"),
            (r"$\DeclareMathOperator*{\top}{top} \top_i x$", r"$\operatorname{top}_i x$"),
            (r"$\DeclarePairedDelimiter\abs||\abs{x}\abs*{y}\abs[\big]{z}$", r"$|x| \left|y\right| \big|z\big|$"),
            (r"$\newenvironment{v}{\begin{pmatrix}}{\end{pmatrix}} \begin{v}1\end{v}$", r"$\pmatrix{1}$"),
            (r"$\def\row{a&b\\} \begin{matrix}\row\row\end{matrix}$", r"$\begin{matrix}a&b\\a&b\end{matrix}$"),
            (r"$\pmod{\pmod a} \Set{x | {a|b}}$", r"$\pmod{\pmod{a}} \left\{\:x\;\middle|\;{a|b}\:\right\}$"),
        ],
    );
}

#[test]
fn a_macro_ends_with_its_chapter() {
    Book::new(&[("src/a.md", r"$\gdef\own{1}$"), ("src/b.md", r"$\own$")]).run("check").gives(1, "src/b.md:1:2: error");
}

#[test]
fn mdbooks_escapes_are_undone() {
    assert_alike(
        "output.html.mathjax-support = true",
        &[
            (r"\\(\\text{a\\_b\_c 5\\%}\_i \\ \\{x\\}\\)", r"$\text{a_b_c 5\%}_i \ \{x\}$"),
            (r"\\[\\begin{cases} a \\\\ b \\end{cases}\\]", r"$$\begin{cases} a \\ b \end{cases}$$"),
            (r"\\[\begin{cases} a \\ b \end{cases}\\]", r"$$\begin{cases} a \\ b \end{cases}$$"),
            (r"$$\\{ x\_i \\}$$", r"$$\{ x_i \}$$"),
            (r"\\begin{align\*} a \\\\ b \\end{align\*}", r"\begin{align*} a \\ b \end{align*}"),
            (r"<div>\(a^2\)</div>", r"<div>$a^2$</div>"),
        ],
    );
}

#[test]
fn a_book_for_katex_keeps_its_delimiters() {
    assert_alike(
        "[preprocessor.katex]\ninline-delimiter = { left = '\\(', right = '\\)' }\n\
         block-delimiter = { left = '@@', right = '@@' }",
        &[(r"So $ a_1 * b_1 $.", r"So $a_1*b_1$."), (r"So \(a_1\) and @@b@@.", r"So $a_1$ and $$b$$.")],
    );
}

#[test]
fn a_long_derivation_is_typeset() {
    let rows = r"x_{i} &= \frac{a + b}{\sqrt{c}} \quad \text{by the last line} \\".repeat(1_500);
    let page = pages("", &[&format!("\\begin{{align}}{rows}\\end{{align}}")]).concat();
    assert!(page.contains("(1.1500)") && !page.contains("(1.1501)"));
}

#[test]
fn a_macro_cannot_loop_or_multiply() {
    let doubling = r"\def\a{xx}".to_owned() + &r"\edef\a{\a\a}".repeat(60);
    let bars = (0..12).fold("x".to_owned(), |inner, _| format!(r"\@bars{{{inner}}}{{||||||||}}"));
    for tex in
        [&bars, r"\def\a{\a}\a", r"\def\a{x\a}\a", r"\def\a#1{\a{#1#1}}\a x", r"\def\a{\edef\b{\a}}\a", &doubling]
    {
        Book::of(&format!("${tex}$")).run("check").gives(1, "may have no end");
    }
    for unit in
        [r"\color{red}", r"\Large", r"\text{$", r"\text{\large ", r"\boxed", r"\displaystyle", r"\mathop{", r"\tag{$"]
    {
        let run = Book::of(&format!("$${}x$$", unit.repeat(5_000))).run("check");
        assert_eq!(run.status, Some(1), "{unit}");
    }
}

#[test]
fn titles_and_labels_show_maths_as_text() {
    let plot = "```{plot}\n:x: Load $\\rho$; 0..0.9\n:y: $f(x; \\theta_1)$; 0..10\n:curves:\n  $\\frac{1}{1 - x}$: 1 / (1 - x)\n  Line: x\n```";
    let book = Book::new(&[
        ("src/SUMMARY.md", "# Summary\n# On $\\mathbb{R}^n$\n\n- [Sorting in $O(n \\log_2 n)$, $a*b*c$ or \\$5](a.md)"),
        ("src/a.md", &format!("# A\n\n## The $x^2$ law\n\n## $\\{{a\\}}$\n\n{plot}")),
    ]);
    let page = book.build().read("book/a.html");
    for text in ["<title>Sorting in O(n log₂ n), a∗b∗c or $5<", "On ℝⁿ", ">The x² law<", "Load ρ", "θ₁)"]
    {
        assert!(page.contains(text), "{text} is not in {page}");
    }
    assert!(page.contains("1/(1−x)") && !page.contains("\\rho"));
}

#[test]
fn as_text_no_part_of_a_formula_takes_in_its_neighbour() {
    for (tex, text) in [
        (r"\frac{1}{2}mv^2", "(1/2)mv²"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"\frac{1}{2}(a + b)", "(1/2)(a + b)"),
        (r"\sqrt{2}x", "(√2)x"),
        (r"\frac{a}{b} + \frac{\frac{1}{2}}{c}", "a/b + (1/2)/c"),
        (r"3\frac12", "3 1/2"),
        (r"2\frac1n", "2(1/n)"),
        (r"2\frac ab", "2a/b"),
        (r"a/\frac bc", "a/(b/c)"),
        (r"2\sqrt[3]{x}", "2(³√x)"),
        (r"\frac n2!", "(n/2)!"),
        (r"\frac ab\log n", "(a/b) log n"),
        (r"{\textstyle\frac12}x", "(1/2)x"),
        (r"\frac12\text{ of it}", "1/2 of it"),
        (r"e^{x}y", "e^x y"),
        (r"\overline{AB}", "A\u{305}B\u{305}"),
        (r"\cancel{x}y", "x\u{336}y"),
    ] {
        let book = Book::new(&[("src/SUMMARY.md", &format!("- [${tex}$](a.md)")), ("src/a.md", "")]);
        book.write("theme/templates/page.html", "{{ page.title }}");
        assert_eq!(book.build().read("book/a.html"), text);
    }
}

#[test]
fn latexs_own_delimiters_work_inside_a_paragraph() {
    assert_alike(
        "",
        &[
            (
                "For all\n\\[ a + b \\]\nwe have \\(x^2\\), \\(\\alpha\\).",
                "For all\n$$a + b$$\nwe have $x^2$, $\\alpha$.",
            ),
            (r"So \[ \frac12 \] it is.", r"So $$\frac12$$ it is."),
        ],
    );
    assert_alike("[maths]", &[("So \\(x\\) is\n\\[ y \\]\nin \\[1\\].", "So $x$ is\n$$y$$\nin \\[1\\].")]);
    let escaped = pages("", &[r"File\(s\) in \(C++\), \(a\_b\), \[^a-z\] and \[x+1\]."]).concat();
    assert!(escaped.contains("File(s) in (C++), (a_b), [^a-z] and [x+1]."), "{escaped}");
}

#[test]
fn subequations_share_a_number() {
    let text = r"\begin{subequations}\label{all}
\begin{align} a &= b \\ \intertext{and so} c &= d \label{two} \end{align}
\begin{equation} e \end{equation}
\end{subequations}

\begin{equation} f \end{equation}

See \eqref{all} and \cref{two}.";
    let page = pages("", &[text]).concat();
    let mut rest = page.as_str();
    for part in ["id=\"all\"", "(1.1a)", "and\u{a0}so", "(1.1b)", "(1.1c)", "(1.2)", "#all\">(1.1)<", ">Equation 1.1b<"]
    {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part} is not in {rest}")).1;
    }
    let nested = format!("$${}$$", r"\begin{subequations}".repeat(5_000));
    Book::of(&nested).run("check").gives(1, "nested deeper");
}

#[test]
fn nonumber_in_a_starred_environment_stays_there() {
    let text = r"\begin{subequations}
\begin{align*} a \nonumber \end{align*}
\begin{equation} b \end{equation}
\end{subequations}";
    assert!(pages("", &[text]).concat().contains("(1.1a)"));
}

#[test]
fn latex_that_is_not_maths_is_reported() {
    for (text, message) in [
        ("\\begin{theorem}\nTrue.\n\\end{theorem}", "write a theorem as `:::{theorem}`"),
        (r"As \citet{li} says.", "write {cite}`key`"),
        (r"\begin{subequations} So \begin{align} a \end{align} \end{subequations}", "intertext"),
    ] {
        let book = Book::of(text);
        book.run("check").gives(1, message);
        book.run("build").gives(0, "");
    }
}

#[test]
fn a_bibliography_and_a_tables_headings_know_the_books_macros() {
    let book = Book::new(&[
        ("book.toml", "book.bibliography = 'a.bib'\n[maths.macros]\nZZ = '\\mathbb{Z}'\ntool = 'System <R>'"),
        ("a.bib", r"@book{key, title = {On $\ZZ$ in \tool}}"),
        ("src/data.csv", "n,cost ($)\n1,2"),
        ("src/a.md", "{cite}`key`\n\n```{table}\n:data: data.csv\n:columns: n=$\\ZZ^2$, cost ($)\n```"),
    ]);
    let page = book.build().read("book/a.html");
    for text in ["<mi>ℤ</mi></math> in System &lt;R&gt;", ">ℤ²</th>", ">cost ($)</th>"] {
        assert!(page.contains(text), "{text} is not in {page}");
    }
}

#[test]
fn a_maps_colon_has_room() {
    assert_alike("", &[(r"$f\colon X$", r"$f\mkern2mu{:}\mkern6mu X$")]);
}
