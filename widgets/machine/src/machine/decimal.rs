//! The digits of `%e` and `%g`, for a kernel's `printf` and the host's.

/// The digits and the exponent of `%e`.
pub fn scientific(real: f64, precision: usize) -> (String, i32) {
    let text = format!("{real:.precision$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.into(), exponent.parse().unwrap_or(0))
}

pub fn without_trailing_zeros(digits: &str) -> String {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.into()
}

/// The digits and any exponent of `%g`.
pub fn general(real: f64, significant: usize, keeps_zeros: bool) -> (String, String) {
    let (digits, exponent) = match scientific(real, significant - 1) {
        (_, exponent) if (-4..significant as i32).contains(&exponent) => {
            (format!("{real:.*}", (significant as i32 - 1 - exponent) as usize), String::new())
        }
        (digits, exponent) => (digits, format!("e{exponent:+03}")),
    };
    (if keeps_zeros { digits } else { without_trailing_zeros(&digits) }, exponent)
}
