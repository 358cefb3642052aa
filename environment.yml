# The whole toolchain, pinned so that every student has the same compiler.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=14.4
  - cmake=4.4
  - ninja=1.13
  - cuda-nvcc=13.0
  - cuda-cudart-dev=13.0
  - cuda-cccl=13.0
  - cuda-profiler-api=13.0
  - elfutils=0.194
  - nlohmann_json=3.12
  - cli11=2.7
  - fmt=12.2
  - tomlplusplus=3.3
  - reproc-cpp=14.2
  - catch2=3.16
  - imgui=1.92
  - glfw=3.5
  - glad=0.1.36
  - libgl-devel=1.7
  - mesalib=26.2
  - libpng=1.6
  - zlib=1.3
  - font-ttf-ubuntu=0.83
  - font-ttf-source-code-pro=2.038
