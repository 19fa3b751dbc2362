_target_: talkies.models.level.blend.Blend
runs: ???
