use crate::tables::TableError;

/// Why the engine cannot start or move.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// A move was asked for in a finished position.
    #[error("the game is over")]
    GameOver,
    /// A stored table cannot be read or written.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The system refused even the smallest tables.
    #[error("not enough memory")]
    Memory(#[from] std::io::Error),
}
