_target_: talkies.models.blend.Blend
runs: ???  # earlier runs or exports of this task, for labels with the same ones and the same cleaning: [RUN_A,RUN_B]
