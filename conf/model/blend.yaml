_target_: talkies.models.blend.Blend
runs: ???  # earlier runs or exports with this cleaning and these labels: [RUN_A,RUN_B]
