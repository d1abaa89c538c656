//! Numbers as people type them into a text field.

/// Reads `−1.5e3`, `1,000`, `1,5`, `1/3`, `2^-10`, `inf` or `nan`.
pub(super) fn read(text: &str) -> Option<f64> {
    let text = text.trim().replace('−', "-");
    if let Some((above, below)) = text.split_once('/') {
        Some(decimal(above)? / decimal(below)?)
    } else if let Some((base, power)) = text.split_once('^') {
        // As in algebra, the sign is no part of the base.
        let base = decimal(base)?;
        Some(libm::pow(base.abs(), decimal(power)?).copysign(base))
    } else {
        decimal(&text)
    }
}

/// A comma groups thousands where it can, and is otherwise a decimal point.
fn decimal(text: &str) -> Option<f64> {
    let text = text.trim();
    text.replace(',', if is_grouped(text) { "" } else { "." }).parse().ok()
}

/// Whether commas divide the whole part of a number into thousands.
pub(super) fn is_grouped(text: &str) -> bool {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let Some((first, rest)) = whole.trim_start_matches(['-', '−', '+']).split_once(',') else { return false };
    let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
    let is_group = |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    leads && rest.split(',').all(is_group) && !fraction.contains(',')
}
