//! A user's propagator, as a rule.

use std::sync::Arc;

use super::{Arguments, Family, Opaque};
use crate::propagation::Builder;
use crate::var::IntVar;

type Post = dyn Fn(&mut Builder) + Send + Sync;

/// Code that posts itself. Its variables are known, but cannot be replaced.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CustomRule {
    kind: &'static str,
    pub(crate) scope: Vec<IntVar>,
    post: Opaque<Post>,
}

impl CustomRule {
    pub(crate) fn new(
        kind: &'static str,
        scope: Vec<IntVar>,
        post: impl Fn(&mut Builder) + Send + Sync + 'static,
    ) -> Self {
        Self { kind, scope, post: Opaque(Arc::new(post)) }
    }
}

impl Family for CustomRule {
    fn kind(&self) -> &'static str {
        self.kind
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.unhashed(&self.scope);
    }

    fn for_each_view_mut(&mut self, _visit: &mut dyn FnMut(&mut IntVar)) {}

    fn hides_variables(&self) -> bool {
        true
    }

    fn post(&self, builder: &mut Builder) {
        self.post.0(builder);
    }
}
