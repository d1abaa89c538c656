//! A figure as a file of its own: SVG with its colours inside, or PNG.

use resvg::{tiny_skia, usvg};
use std::sync::{Arc, LazyLock};
use warpbook_figures::{Figure, SHAPES_CSS};

/// Pixels of ground around an exported drawing.
const MARGIN: f64 = 12.0;

/// The family of the one embedded font. Text that asks for any other gets this too.
const FONT: &str = "Inter Variable";

static FONTS: LazyLock<Arc<usvg::fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(damascene_fonts_inter::INTER_VARIABLE)));
    fonts.set_serif_family(FONT);
    fonts.set_sans_serif_family(FONT);
    fonts.set_monospace_family(FONT);
    Arc::new(fonts)
});

/// The figure on its ground, with literal colours: resvg and many editors do not resolve CSS variables.
pub fn standalone_svg(figure: &Figure, dark: bool) -> String {
    let mut rules =
        SHAPES_CSS.lines().filter(|line| line.starts_with(".drawing ") && line.ends_with('}')).collect::<String>();
    for (name, pair) in
        SHAPES_CSS.lines().filter_map(|line| line.trim().strip_suffix(");")?.split_once(": light-dark("))
    {
        let (light, night) = pair.split_once(", ").unwrap_or((pair, pair));
        rules = rules.replace(&format!("var({name})"), if dark { night } else { light });
    }
    let (width, height) = (figure.size().0 + 2.0 * MARGIN, figure.size().1.ceil() + 2.0 * MARGIN);
    let drawing = figure.svg().replacen("<svg ", &format!(r#"<svg x="{MARGIN}" y="{MARGIN}" overflow="visible" "#), 1);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="drawing" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Inter, '{FONT}', sans-serif">
<style>{rules}.drawing .mono {{ font-family: monospace; white-space: pre; }}</style>
<rect class="panel" width="{width}" height="{height}" rx="8"/>
{drawing}
</svg>
"#
    )
}

/// Rasterises any SVG at `scale` pixels to the unit.
pub fn png(svg: &str, scale: f32) -> Result<Vec<u8>, String> {
    let options = usvg::Options { font_family: FONT.into(), fontdb: FONTS.clone(), ..usvg::Options::default() };
    let tree = usvg::Tree::from_str(svg, &options).map_err(|error| error.to_string())?;
    let size = tree.size().to_int_size().scale_by(scale).ok_or("the picture has no size")?;
    let mut pixmap = tiny_skia::Pixmap::new(size.width(), size.height()).ok_or("the picture is too large")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap.encode_png().map_err(|error| error.to_string())
}
