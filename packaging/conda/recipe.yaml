# rattler-build build --recipe packaging/conda --channel conda-forge --output-dir FOLDER
# The versions are those of environment.yml, so that the package gives the verdicts that a checkout gives.
package:
  name: structlab
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  skip: not (linux and x86_64)
  script: build.sh
  dynamic_linking:
    # The system's own C library, which __glibc stands for below.
    missing_dso_allowlist: [libc.so.6, libm.so.6, libdl.so.2, libpthread.so.0, librt.so.1, ld-linux-x86-64.so.2]

requirements:
  # The compiler is among them: structlab is built with the one that it will run, and finds it beside itself.
  host:
    - gxx 14.4.*
    - sysroot_linux-64 2.28.*
    - cmake 4.4.*
    - ninja 1.13.*
    - cuda-nvcc 13.0.*
    - cuda-cudart-dev 13.0.*
    - cuda-cccl 13.0.*
    - cuda-profiler-api 13.0.*
    - cuda-nvtx-dev 13.0.*
    - libcurand-dev 10.4.0.*
    - elfutils 0.194.*
    - nlohmann_json 3.12.*
    - cli11 2.7.*
    - cpp-httplib 0.43.*
    - fmt 12.2.*
    - tomlplusplus 3.3.*
    - reproc-cpp 14.2.*
    - libarchive 3.8.*
    - libsqlite 3.*
    - bubblewrap 0.11.*
    - libseccomp 2.6.*
    - catch2 3.16.0.*
    - imgui 1.92.*
    - glfw 3.5.*
    - glad 0.1.36.*
    - libgl-devel 1.7.*
    - libpng 1.6.*
    - zlib 1.3.*
    - font-ttf-ubuntu 0.83.*
    - font-ttf-source-code-pro 2.038.*
  run:
    - __glibc >=2.28
    - libgcc >=14.4
    - libstdcxx >=14.4
    - gxx 14.4.*
    - sysroot_linux-64 2.28.*
    - cuda-nvcc 13.0.*
    - cuda-cudart-dev 13.0.*
    - cuda-cccl 13.0.*
    - cuda-profiler-api 13.0.*
    - cuda-nvtx-dev 13.0.*
    - libcurand-dev 10.4.0.*
    - elfutils 0.194.*
    - fmt 12.2.*
    - reproc-cpp 14.2.*
    - libarchive 3.8.*
    - libsqlite 3.*
    - bubblewrap 0.11.*
    - libseccomp 2.6.*
    - catch2 3.16.0.*
    - ${{ pin_compatible("imgui", upper_bound="x.x.x") }}
    - glfw 3.5.*
    - glad 0.1.36.*
    - libgl 1.7.*
    - mesalib 26.2.*
    - libpng 1.6.*
    - libzlib 1.3.*
    - font-ttf-ubuntu 0.83.*
    - font-ttf-source-code-pro 2.038.*

tests:
  - script:
      - structlab --version
      - structlab doctor
      - structlab verify shallow-copy

about:
  summary: A workbook on CUDA structs and pointers, which needs no GPU
