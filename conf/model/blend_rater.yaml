defaults:
  - blend
