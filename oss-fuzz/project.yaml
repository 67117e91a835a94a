homepage: "https://github.com/linux-rdma/rdma-core"
main_repo: "https://github.com/linux-rdma/rdma-core.git"
language: c
base_os_version: ubuntu-24-04
# Whoever submits the project adds primary_contact.
fuzzing_engines: [libfuzzer, afl]
sanitizers: [address, undefined, memory]
architectures: [x86_64]
