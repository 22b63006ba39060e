pub(crate) use crate::level::FileRef;
