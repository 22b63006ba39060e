//! The mods' models and textures, as Bevy has loaded them.
//!
//! Every file that a mod has asked for is loaded, in view or not, so that none appears late. When one
//! is saved, the old version is drawn until the new one is ready.

use std::sync::Arc;

use bevy::asset::{LoadState, RecursiveDependencyLoadState};
use bevy::gltf::{Gltf, GltfLoaderSettings};
use bevy::image::{
    ImageAddressMode, ImageFilterMode, ImageLoaderSettings, ImageSampler, ImageSamplerDescriptor,
};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::source::Served;
use super::surface::Paint;
use super::template::{Template, TemplateMaker};
use crate::view::frame::{FrameSet, StillLoading};
use teacup_mods::image::Texture;
use teacup_mods::model::Drawing;
use teacup_sim::simulation::Playthrough;
use teacup_text::tell;
use teacup_world::level::FileRef;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Textures>()
        .init_resource::<Models>()
        .add_systems(
            Update,
            (load_textures, load_models, note_progress)
                .chain()
                .in_set(FrameSet::Blend),
        );
}

/// Each of these counts as changed in a frame in which something in it becomes ready or goes.
#[derive(Resource, Default)]
pub(in crate::view) struct Textures(DrawnFiles<Texture, Image, Handle<Image>>);

#[derive(Resource, Default)]
pub(super) struct Models(DrawnFiles<Drawing, Gltf, Arc<Template>>);

impl Textures {
    pub fn get(&self, file: &FileRef) -> Option<Handle<Image>> {
        self.0.ready(file).cloned()
    }
}

impl Models {
    pub fn get(&self, file: &FileRef) -> Option<&Arc<Template>> {
        self.0.ready(file)
    }
}

/// By name: the checked `Content` of each file, the `Loaded` asset that Bevy makes of it, and what is
/// then `Ready` to draw.
struct DrawnFiles<Content, Loaded: Asset, Ready>(
    HashMap<Box<str>, Version<Content, Loaded, Ready>>,
);

struct Version<Content, Loaded: Asset, Ready> {
    newest: Arc<Content>,
    loading: Option<Handle<Loaded>>,
    ready: Option<Ready>,
}

impl<Content, Loaded: Asset, Ready> Default for DrawnFiles<Content, Loaded, Ready> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Content, Loaded: Asset, Ready> DrawnFiles<Content, Loaded, Ready> {
    fn ready(&self, file: &FileRef) -> Option<&Ready> {
        self.0.get(&*file.name)?.ready.as_ref()
    }

    fn is_loading(&self) -> bool {
        self.0.values().any(|version| version.loading.is_some())
    }

    /// Starts to load what is new or saved, and drops what is gone. Says whether anything went.
    fn follow(
        &mut self,
        current: Vec<(Arc<str>, Arc<Content>)>,
        mut load: impl FnMut(&Content) -> Handle<Loaded>,
    ) -> bool {
        let mut names = HashSet::new();
        for (name, content) in current {
            // Mods that use one file each have a copy of it.
            if !names.insert(name.clone()) {
                continue;
            }
            let known = self.0.get(&*name);
            if known.is_some_and(|known| Arc::ptr_eq(&known.newest, &content)) {
                continue;
            }
            let version = Version {
                loading: Some(load(&content)),
                newest: content,
                ready: self.0.remove(&*name).and_then(|old| old.ready),
            };
            self.0.insert(Box::from(&*name), version);
        }
        let count = self.0.len();
        self.0.retain(|name, _| names.contains(&**name));
        self.0.len() != count
    }

    /// Takes up what has finished loading. Says whether anything has.
    fn collect(
        &mut self,
        server: &AssetServer,
        mut prepare: impl FnMut(&Arc<Content>, Handle<Loaded>) -> Option<Ready>,
    ) -> bool {
        let mut has_changed = false;
        for (name, version) in &mut self.0 {
            let states =
                (version.loading.as_ref()).and_then(|handle| server.get_load_states(handle));
            match states {
                Some((LoadState::Loaded, _, RecursiveDependencyLoadState::Loaded)) => {
                    let handle = version.loading.take();
                    let ready = handle.and_then(|handle| prepare(&version.newest, handle));
                    version.ready = ready.or(version.ready.take());
                    has_changed = true;
                }
                Some(
                    (LoadState::Failed(error), ..)
                    | (.., RecursiveDependencyLoadState::Failed(error)),
                ) => {
                    tell(format!("error: {name} cannot be drawn: {error}"));
                    version.loading = None;
                }
                _ => {}
            }
        }
        has_changed
    }
}

fn load_textures(
    mut textures: ResMut<Textures>,
    mut paint: Paint,
    playthrough: NonSend<Playthrough>,
    server: Res<AssetServer>,
    mut served: ResMut<Served>,
) {
    let load = |texture: &Texture| {
        let name = texture.content_name();
        served.insert(&name, &texture.image.bytes);
        let mut sampler = ImageSamplerDescriptor::linear();
        sampler.address_mode_u = ImageAddressMode::Repeat;
        sampler.address_mode_v = ImageAddressMode::Repeat;
        if texture.sampling.is_pixelated {
            sampler.mag_filter = ImageFilterMode::Nearest;
        }
        let choose = move |settings: &mut ImageLoaderSettings| {
            settings.sampler = ImageSampler::Descriptor(sampler.clone());
        };
        server.load_builder().with_settings(choose).load(name)
    };
    let files = &mut textures.bypass_change_detection().0;
    let has_lost = files.follow(playthrough.scripts().all_media(), load);
    let has_gained = files.collect(&server, |_, handle| Some(handle));
    if has_lost || has_gained {
        let ready = files.0.values().flat_map(|version| &version.ready);
        let kept: HashSet<_> = ready.map(Handle::id).collect();
        paint.keep_textures(|image| kept.contains(&image));
        textures.set_changed();
    }
}

fn load_models(
    mut models: ResMut<Models>,
    mut maker: TemplateMaker,
    playthrough: NonSend<Playthrough>,
    server: Res<AssetServer>,
    mut served: ResMut<Served>,
) {
    let load = |model: &Drawing| {
        for texture in &model.textures {
            served.insert(&texture.content_name(), &texture.image.bytes);
        }
        let name = format!("{:016x}.glb", model.fingerprint);
        served.insert(&name, &model.glb);
        // The check would only repeat the one that the model has passed.
        let choose = |settings: &mut GltfLoaderSettings| settings.validate = false;
        server.load_builder().with_settings(choose).load(name)
    };
    let files = &mut models.bypass_change_detection().0;
    let has_lost = files.follow(playthrough.scripts().all_media(), load);
    let has_gained = files.collect(&server, |model, gltf| maker.make(model, gltf).map(Arc::new));
    if has_lost || has_gained {
        models.set_changed();
    }
}

fn note_progress(
    mut loading: ResMut<StillLoading>,
    textures: Res<Textures>,
    models: Res<Models>,
    mut served: ResMut<Served>,
) {
    let was_loading = loading.0;
    loading.0 = textures.0.is_loading() || models.0.is_loading();
    if was_loading && !loading.0 {
        served.clear();
    }
}
