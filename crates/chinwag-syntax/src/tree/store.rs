//! The arrays behind a tree, and typed handles into them.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Index;

use super::*;

/// One item of a tree: `tree[item]`.
pub struct Ref<T>(u32, PhantomData<T>);

/// Neighbouring items of a tree: `tree[list]` is a slice.
pub struct List<T> {
    start: u32,
    end: u32,
    of: PhantomData<T>,
}

impl<T> List<T> {
    fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32, of: PhantomData }
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

macro_rules! copy_whatever_the_item {
    ($($handle:ident),*) => {$(
        impl<T> Copy for $handle<T> {}
        impl<T> Clone for $handle<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}
copy_whatever_the_item!(Ref, List);

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{}", self.0)
    }
}

impl<T> fmt::Debug for List<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{}..{}", self.start, self.end)
    }
}

pub(crate) trait Stored: Copy {
    fn array(store: &mut Store) -> &mut Vec<Self>;
}

impl Store {
    pub fn add<T: Stored>(&mut self, item: T) -> Ref<T> {
        let array = T::array(self);
        array.push(item);
        Ref(array.len() as u32 - 1, PhantomData)
    }

    /// Where the next item of its type will go.
    pub fn mark<T: Stored>(&mut self) -> usize {
        T::array(self).len()
    }

    /// Moves the items that `pending` gained since `mark` into one list.
    /// Lists nest, so each is gathered apart until it is complete.
    pub fn adopt<T: Stored>(&mut self, pending: &mut Store, mark: usize) -> List<T> {
        let (array, pending) = (T::array(self), T::array(pending));
        let start = array.len();
        match pending[mark..] {
            // Most lists hold one item, and a call to copy it costs more than the copy.
            [only] => array.push(only),
            ref items => array.extend_from_slice(items),
        }
        pending.truncate(mark);
        List::new(start, array.len())
    }
}

macro_rules! store {
    ($($array:ident: $item:ty),* $(,)?) => {
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Store {
            $($array: Vec<$item>),*
        }
        $(
            impl Stored for $item {
                fn array(store: &mut Store) -> &mut Vec<Self> {
                    &mut store.$array
                }
            }
            impl Index<Ref<$item>> for Tree {
                type Output = $item;
                #[inline]
                fn index(&self, item: Ref<$item>) -> &$item {
                    &self.store.$array[item.0 as usize]
                }
            }
            impl Index<List<$item>> for Tree {
                type Output = [$item];
                #[inline]
                fn index(&self, list: List<$item>) -> &[$item] {
                    &self.store.$array[list.start as usize..list.end as usize]
                }
            }
        )*
    };
}

store! {
    arguments: ExprId,
    assignments: Assignment,
    attributes: Attribute,
    bindings: Binding,
    branches: Text,
    cases: Case,
    characters: Character,
    exprs: Expr,
    forms: Form,
    functions: Function,
    grouped: Grouped,
    listings: Listing,
    names: Span,
    pairs: Pair,
    params: Param,
    parts: Part,
    shown_names: ShownName,
    tags: Tag,
    targets: Target,
    uses: Use,
    variables: Variable,
    varieties: Variety,
}
