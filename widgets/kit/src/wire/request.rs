//! What a widget is asked for, as it travels.

use super::forms;
use crate::{Room, Table, host};
use serde::{Deserialize, Serialize};

/// What to draw: `{"widget": "fill", "settings": {"filled": "8"}, "narrow": false}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Request {
    /// The widget's name.
    pub widget: String,
    /// Parameters by name, as text. The rest take their defaults.
    #[serde(default, with = "forms::pairs")]
    pub settings: Vec<(String, String)>,
    /// A table for the widget to draw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<Table>,
    /// Whether it is for the narrow drawing.
    #[serde(default)]
    pub narrow: bool,
}

impl Request {
    /// A host's request to the widget of this name.
    pub fn new(widget: &str, request: &host::Request) -> Self {
        let (settings, table) = (request.settings.to_vec(), request.table.cloned());
        Self { widget: widget.into(), settings, table, narrow: request.room == Room::Narrow }
    }

    /// Reads a request, or says why it is none.
    pub fn from_json(json: &str) -> Result<Self, String> {
        let request: Self =
            serde_json::from_str(json).map_err(|error| format!("the request cannot be read: {error}"))?;
        let is_ragged = |table: &Table| table.rows.iter().any(|row| row.len() != table.columns.len());
        if request.table.as_ref().is_some_and(is_ragged) {
            return Err("each row of the request's table must be as long as its header".into());
        }
        Ok(request)
    }

    /// The request as JSON.
    pub fn to_json(&self) -> String {
        super::to_json(self)
    }

    /// The request as a widget takes it. It is [lenient](host::Request::lenient): whoever asked sees the limits in the
    /// answer, and can be strict for itself.
    pub fn to_host(&self) -> host::Request<'_> {
        let room = if self.narrow { Room::Narrow } else { Room::Wide };
        host::Request::new(&self.settings).with_table(self.table.as_ref()).in_room(room).leniently()
    }
}
