//! Finds the strongest parameters that fit a CPU budget.

mod parameter;
mod plot;
mod results;
mod sweep;
mod warnings;

pub(crate) use self::{
    parameter::{Parameter, Setting, check_use, climbs},
    plot::draw,
    results::{Measure, Row, Status, recommend, table},
    sweep::Sweep,
    warnings::warnings,
};
