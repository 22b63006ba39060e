//! Accessors as plain lists of numbers: strided, quantised or sparse.

use super::document::{Accessor, Sparse, item};
use super::error::{Damage, ModelError, Truncation};
use super::file::ModelFile;

/// How one number is stored.
#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: u32) -> Result<Self, ModelError> {
        match code {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(Damage::ComponentType(code).into()),
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// A normalised integer stands for a share of its type's greatest value.
    fn float(self, bytes: &[u8], is_normalized: bool) -> f32 {
        let bits = unsigned(bytes);
        let (value, greatest) = match self {
            Self::F32 => return f32::from_bits(bits),
            Self::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
            Self::U8 => (bits as f32, f32::from(u8::MAX)),
            Self::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
            Self::U16 => (bits as f32, f32::from(u16::MAX)),
            Self::U32 => (bits as f32, u32::MAX as f32),
        };
        if is_normalized {
            (value / greatest).max(-1.0)
        } else {
            value
        }
    }
}

fn unsigned(bytes: &[u8]) -> u32 {
    bytes
        .iter()
        .rev()
        .fold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// Where a run of elements lies in a buffer view.
struct Run {
    view: usize,
    offset: Option<usize>,
    count: usize,
    element_size: usize,
}

impl ModelFile<'_> {
    pub(super) fn accessor(&self, index: usize) -> Result<&Accessor, ModelError> {
        item(&self.document.accessors, index, "an accessor")
    }

    /// The elements of an accessor that has `N` numbers in each.
    pub(super) fn floats<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>, ModelError> {
        let accessor = self.accessor(index)?;
        let component = Component::from_code(accessor.component_type)?;
        self.elements(accessor, component, |bytes| {
            component.float(bytes, accessor.normalized)
        })
    }

    /// The same for indices, which must be whole numbers.
    pub(super) fn integers<const N: usize>(
        &self,
        index: usize,
    ) -> Result<Vec<[u32; N]>, ModelError> {
        let accessor = self.accessor(index)?;
        match Component::from_code(accessor.component_type)? {
            Component::F32 => Err(Damage::FractionalIndices.into()),
            component => self.elements(accessor, component, unsigned),
        }
    }

    fn elements<T: Copy + Default, const N: usize>(
        &self,
        accessor: &Accessor,
        component: Component,
        number: impl Fn(&[u8]) -> T,
    ) -> Result<Vec<[T; N]>, ModelError> {
        if accessor.kind != type_name(N) {
            let (found, needed) = (accessor.kind.clone(), type_name(N));
            return Err(Damage::AccessorType { found, needed }.into());
        }
        self.spend(accessor.count.saturating_mul(size_of::<[T; N]>()))?;
        let size = component.size();
        let element = |bytes: &[u8]| std::array::from_fn(|at| number(&bytes[at * size..][..size]));
        let mut elements = match accessor.buffer_view {
            Some(view) => {
                let run = Run {
                    view,
                    offset: accessor.byte_offset,
                    count: accessor.count,
                    element_size: size * N,
                };
                self.run(run)?.map(element).collect()
            }
            None => vec![[T::default(); N]; accessor.count],
        };
        if let Some(sparse) = &accessor.sparse {
            for (index, bytes) in self.replacements(sparse, size * N)? {
                let replaced = elements
                    .get_mut(index as usize)
                    .ok_or(Damage::SparseIndex)?;
                *replaced = element(bytes);
            }
        }
        Ok(elements)
    }

    fn replacements(
        &self,
        sparse: &Sparse,
        element_size: usize,
    ) -> Result<impl Iterator<Item = (u32, &[u8])>, ModelError> {
        self.spend(sparse.count.saturating_mul(element_size))?;
        let indices = self.run(Run {
            view: sparse.indices.buffer_view,
            offset: sparse.indices.byte_offset,
            count: sparse.count,
            element_size: Component::from_code(sparse.indices.component_type.unwrap_or(0))?.size(),
        })?;
        let values = self.run(Run {
            view: sparse.values.buffer_view,
            offset: sparse.values.byte_offset,
            count: sparse.count,
            element_size,
        })?;
        Ok(indices.map(unsigned).zip(values))
    }

    /// The bytes of each element.
    fn run(&self, run: Run) -> Result<impl Iterator<Item = &[u8]>, ModelError> {
        let data = self.view(run.view)?;
        let stride = self.document.buffer_views[run.view].byte_stride;
        let stride = stride.unwrap_or(0).max(run.element_size);
        let needed = run.count.checked_sub(1).map_or(0, |last| {
            last.saturating_mul(stride).saturating_add(run.element_size)
        });
        let data = data
            .get(run.offset.unwrap_or(0)..)
            .filter(|data| data.len() >= needed)
            .ok_or(Truncation::Accessor)?;
        Ok((0..run.count).map(move |element| &data[element * stride..][..run.element_size]))
    }
}

/// What glTF calls an element of this many numbers.
pub(super) fn type_name(width: usize) -> &'static str {
    match width {
        1 => "SCALAR",
        2 => "VEC2",
        3 => "VEC3",
        4 => "VEC4",
        _ => "MAT4",
    }
}
