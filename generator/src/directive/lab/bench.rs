//! The panel that exercises and playgrounds share. It is whole without a script, so that nothing moves when one comes.

use warpbook_lab::Language;
use warpbook_site::html::escape;
use warpbook_site::markdown::Renderer;
use warpbook_site::text::Pos;

/// Code that the editor can open.
pub(super) struct Source {
    pub language: Language,
    pub text: String,
    /// Further attributes, as HTML.
    pub attributes: String,
}

/// What differs between panels. All but `id`, `at` and `sources` is HTML.
pub(super) struct Bench<'a> {
    /// What the reader's code is saved under.
    pub id: &'a str,
    /// Where its directive is.
    pub at: Pos,
    pub attributes: &'a str,
    /// What comes first in the bar.
    pub chooser: &'a str,
    pub sources: &'a [Source],
    /// What lies between the editor and the button that runs it.
    pub fields: &'a str,
}

impl Bench<'_> {
    /// Writes the panel, with whatever `rest` writes at its foot.
    pub fn write(&self, renderer: &mut Renderer, rest: impl FnOnce(&mut Renderer)) {
        let (id, Self { attributes, chooser, fields, .. }) = (escape(self.id), self);
        let (words, out) = (&renderer.book.config.words, &mut renderer.out);
        let button = |action: &str| {
            format!("<button data-action=\"{action}\">{}</button>", words.html(&format!("lab.{action}")))
        };
        write!(out, "<div class=\"lab-bench wide\" data-lab=\"{id}\" data-search=\"off\"{attributes}>");
        write!(out, "<div class=\"widget-panel\"><div class=\"lab-bar needs-script\">{chooser}");
        write!(out, "<span class=\"segments\" role=\"radiogroup\" aria-label=\"{}\">", words.html("lab.language"));
        for language in Language::ALL.iter().filter(|&&it| self.sources.iter().any(|source| source.language == it)) {
            let checked = if *language == self.sources[0].language { " checked" } else { "" };
            let (extension, name) = (language.extension(), language.name());
            write!(out, "<label><input type=\"radio\" name=\"{id}\" value=\"{extension}\"{checked}>{name}</label>");
        }
        let tools = ["open", "download", "share", "reset", "expand"].map(button).concat();
        write!(out, "</span><span class=\"lab-tools\">{tools}</span></div>\n<div class=\"lab-editor\">");
        for (index, Source { language, text, attributes }) in self.sources.iter().enumerate() {
            let focus = if index == 0 { " tabindex=\"0\"" } else { "" };
            write!(out, "<pre data-language=\"{}\"{attributes}{focus}>\n{}</pre>", language.extension(), escape(text));
        }
        writeln!(
            out,
            "</div>{fields}<div class=\"lab-run needs-script\">{}<p role=\"status\"></p></div>",
            button("run")
        );
        renderer.unsearched(rest);
        self.write_topics(renderer);
        renderer.out.push("</div></div>\n");
        renderer.draft.needs.figures = true;
        renderer.draft.needs.assets.extend(["lab.css", "lab.js"]);
    }

    /// The pages that the estimate's advice links to.
    fn write_topics(&self, renderer: &mut Renderer) {
        let config = &renderer.book.config;
        if config.topics.is_empty() {
            return;
        }
        renderer.out.push("<template class=\"lab-topics\">");
        for (topic, page) in &config.topics {
            write!(renderer.out, "<a data-topic=\"{}\" href=\"", topic.id());
            renderer.url(&format!("{}{page}", config.site_path), false, self.at);
            renderer.out.push("\"></a>");
        }
        renderer.out.push("</template>");
    }
}
