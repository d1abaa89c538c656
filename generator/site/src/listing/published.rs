//! Colours from the editors' grammars that two-face gathers and syntect runs, for any language without a scanner.

use std::sync::LazyLock;

use syntect::parsing::{BasicScopeStackOp, ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};

use super::scan::{Class, Span};

/// Names that the grammars know by another.
const ALIASES: [(&str, &str); 3] = [("csharp", "cs"), ("docker", "dockerfile"), ("jsx", "js")];

/// The class of a scope is that of the first prefix that it has.
const CLASSES: [(&str, Class); 25] = [
    ("comment", Class::Comment),
    ("string.unquoted", Class::Plain),
    ("string", Class::String),
    ("constant.character", Class::String),
    ("constant", Class::Constant),
    ("keyword.operator", Class::Plain),
    ("keyword.control.preprocessor", Class::Macro),
    ("keyword", Class::Keyword),
    ("storage.type.primitive", Class::Type),
    ("storage", Class::Keyword),
    ("support.macro", Class::Macro),
    ("support.type", Class::Type),
    ("support.class", Class::Type),
    ("support", Class::Builtin),
    ("variable.language", Class::Builtin),
    ("variable.function", Class::Function),
    ("variable.annotation", Class::Macro),
    ("entity.name.function", Class::Function),
    ("entity.name.tag", Class::Label),
    ("entity.name.label", Class::Label),
    ("entity.name", Class::Type),
    ("entity.other.attribute-name", Class::Label),
    ("markup.heading", Class::Keyword),
    ("markup.inserted", Class::Inserted),
    ("markup.deleted", Class::Deleted),
];

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);
static SCOPES: LazyLock<Vec<(Scope, Class)>> =
    LazyLock::new(|| CLASSES.iter().filter_map(|&(prefix, class)| Some((Scope::new(prefix).ok()?, class))).collect());

/// The grammar of the language called `name`, in lower case.
pub(super) fn find(name: &str) -> Option<&'static SyntaxReference> {
    GRAMMARS.find_syntax_by_token(ALIASES.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1))
}

/// The coloured parts of `code`, in order, as far as the grammar can follow it.
pub(super) fn spans(grammar: &SyntaxReference, code: &str) -> Vec<Span> {
    let (mut parser, mut scopes) = (ParseState::new(grammar), ScopeStack::new());
    // The class inside each scope on the stack.
    let mut classes = Vec::new();
    let (mut spans, mut start) = (Vec::<Span>::new(), 0);
    for line in code.split_inclusive('\n') {
        let Ok(changes) = parser.parse_line(line, &GRAMMARS) else { break };
        let mut done = start;
        for (at, change) in changes.iter().map(|(at, change)| (*at, Some(change))).chain([(line.len(), None)]) {
            let end = done.max(start + line.floor_char_boundary(at));
            match (classes.last(), spans.last_mut()) {
                _ if end == done => {}
                (None | Some(Class::Plain), _) => {}
                (Some(class), Some((last, same))) if last.end == done && same == class => last.end = end,
                (Some(&class), _) => spans.push((done..end, class)),
            }
            done = end;
            if let Some(change) = change {
                _ = scopes.apply_with_hook(change, |step, _| follow(&mut classes, &step));
            }
        }
        start += line.len();
    }
    spans
}

fn follow(classes: &mut Vec<Class>, step: &BasicScopeStackOp) {
    let BasicScopeStackOp::Push(scope) = step else { return classes.truncate(classes.len().saturating_sub(1)) };
    let own = SCOPES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope)).map(|&(_, class)| class);
    classes.push(own.or(classes.last().copied()).unwrap_or(Class::Plain));
}
