//! The native part of the Python module. `kalah/_native.pyi` has its types.

mod arguments;
mod interruptible;
mod marking;
mod player;
mod position;
mod solver;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        player::Player,
        position::Position,
        solver::{Solution, Solver},
    };
}
