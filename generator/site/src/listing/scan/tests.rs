//! Each example marks its own colours: `«k:if»` is the keyword `if`.

use super::{Class, LANGUAGES, Language};

const LETTERS: [(char, Class); 9] = [
    ('c', Class::Comment),
    ('s', Class::String),
    ('n', Class::Constant),
    ('k', Class::Keyword),
    ('t', Class::Type),
    ('b', Class::Builtin),
    ('f', Class::Function),
    ('m', Class::Macro),
    ('l', Class::Label),
];

const EXAMPLES: &[(&str, &str)] = &[
    (
        "rust",
        "«c:/* a /* b */ c */» «k:for» i «k:in» «n:0»..«n:1.5e-3» { «m:vec!»[«s:'\\u{1F}'», «n:MAX»] != «n:0x1e»-x }",
    ),
    ("rust", "«m:#[doc = \"]\"]» «m:#[a(b = »«s:\"c\nd\"»)] «l:'a»: «s:br#\"\"\\\"#» r#«k:type»"),
    ("cuda", "«m:#  define» A «s:\"a\\\nb\"» «t:uint4» x = «n:1'000» + «s:R\"x()\")x\"»; «t:size_t» «b:atomicAdd»"),
    ("rust", r##"«m:#[a("\"", r"\", r#""]"#)]» «k:struct» «t:A»;"##),
    ("cuda", r#"«s:u8R"(")"»; a<b<c<d>>>(); «f:k»«b:<<<»e, f«b:>>>»(); a<b<c<d>>>()"#),
    ("python", "«s:'''a\n' # \\''''» «c:# it's»\nx @ «t:float32»(«n:1e-3»)"),
    ("ptx", "«l:$L1:» «k:cvt.rn»«t:.e4m3x2.f32» %r1, «b:%nctaid.x», «b:%clock64»; «k:ret»;"),
    ("js", "a = b / c / d; e = «s:/[/\"]\\//g».«f:test»(f++ / «n:2»); «k:return» «s:/'/»"),
    ("js", "«s:`a »«k:${»{ b: «s:`»«k:${»c«k:}»«s:`» }«k:}»«s:\\``» «c:// it's»"),
    ("js", "«k:for» («k:const» of «k:of» a.default) «f:get»({ class: «n:1»<<n }); «k:async» () => «k:new» «t:Map»()"),
    ("ts", "«k:type» «t:A»<«t:T»> = { type: «t:string» }; «k:let» type = a! / «n:2» / b"),
    ("go", "«k:type» «t:a» «k:struct» { len «t:int» «s:`x:\"\\`» }; «b:len»(«s:'\"'»); b.«f:Do»(«n:nil»)"),
    ("java", "«m:@Test» «k:var» record = «s:\"\"\"\n\"a\"\n\"\"\"»; «t:List»<«t:T»> «f:of»(«n:MAX_SIZE», «n:1L»)"),
    (
        "sh",
        "$ A=«s:'#'» «f:make» a#b $# ${#c} if \\\n  done «c:# it's»\n«b:echo» «s:\"$(»«f:id» «s:\"$a\")\"» \\' | «f:wc»",
    ),
    (
        "sh",
        "«f:cat» <<-«k:'END'» >a\n\tit's\n\t«k:END»\na=$((1 << 2)); «k:if» «b:[[» a && b «b:]]»; «k:then» «f:c»; «k:fi»",
    ),
    ("sh", "a=$(«k:case» b «k:in»\n  c|time) «f:d» ;;\n  *) «f:e» ;;\n«k:esac») «f:f» `«f:g»`"),
    ("json", "{«s:\"a\\\"//\"»: [«n:-1.5e+3», «n:null», ...]} «c:// b»"),
    ("toml", "[[«t:a».«t:\"b\"»]]\n«l:c-d».«l:e» = [\n  [«n:1979-05-27»], «c:# f»\n]\n«l:1» = { «l:g» = «s:'\\'» }"),
    ("toml", "«l:a» = «s:\"\"\"\n[b]\"\"\"\"»\n«l:true» = «n:true»"),
    ("yaml", "- «l:run»: «k:|-» «c:# a»\n    it's: # b\n\n    'c\n  «l:on»: [a, «n:1», {«l:b»: «s:'it''s'»}]"),
    ("yaml", "«l:a»: «t:&b» http://c#d, it's\n  'more\n«l:e f»: 1.2.3 «c:# g»\n«s:\"h\"»: «n:true»"),
    ("html", "<!«l:DOCTYPE» «l:html»><«l:a» «l:href»=«s:\"a>b\"» «l:c»=d>it's < «s:&amp;» &</«l:a»>«c:<!-- <b> -->»"),
    ("html", "<«l:script»>a<b; «s:\"<p>\"»</«l:script»><«l:style»>«l:p» { «t:top»: «n:0» }</«l:style»>"),
    ("xml", "<?«l:xml» «l:a»=«s:'1'»?><«l:b:c»/><![CDATA[<d>]]>"),
    ("css", "«k:@media» («t:width»: «n:-.5em») { «l:a:hover» { «t:b»: «b:url»(//c;d) «n:#fff» «k:!important» } }"),
];

fn unmarked(marked: &str) -> String {
    let pieces = marked.split('«').enumerate().map(|(index, piece)| if index == 0 { piece } else { &piece[2..] });
    pieces.collect::<String>().replace('»', "")
}

fn marked(language: &Language, code: &str) -> Option<String> {
    let (mut text, mut done) = (String::new(), 0);
    for (range, class) in language.scan(code)? {
        let (letter, _) = LETTERS.iter().find(|(_, known)| *known == class).unwrap();
        text += &format!("{}«{letter}:{}»", &code[done..range.start], &code[range.clone()]);
        done = range.end;
    }
    Some(text + &code[done..])
}

#[test]
fn tokens_are_told_apart() {
    let found = |&(name, example): &(&str, &str)| marked(Language::find(name).unwrap(), &unmarked(example)).unwrap();
    let wrong = EXAMPLES.iter().filter(|example| found(example) != example.1).map(found);
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn jsx_and_deep_strings_are_left_to_the_published_grammars() {
    let (templates, commands) = ("`${".repeat(10_000), "\"$(".repeat(10_000));
    for (name, code) in [("js", "f(<p>It's</p>)"), ("html", "<script>f(<p/>)"), ("js", &templates), ("sh", &commands)] {
        assert!(Language::find(name).unwrap().scan(code).is_none(), "{name}");
    }
}

#[test]
fn any_text_is_cut_in_order_and_between_characters() {
    let examples = EXAMPLES.iter().flat_map(|(_, example)| unmarked(example).chars().collect::<Vec<_>>());
    let letters: Vec<char> = examples.collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut code = String::new();
        for _ in 0..rng.usize(1..12) {
            code.extend(letters[rng.usize(..letters.len())..].iter().take(rng.usize(1..9)));
            code.push_str(["é", "", "", "", "\n", "\\"][rng.usize(..6)]);
        }
        let Some(wrong) = LANGUAGES.iter().find(|it| marked(it, &code).is_some_and(|text| unmarked(&text) != code))
        else {
            continue;
        };
        panic!("{} changed {code:?}", wrong.names[0]);
    }
}
