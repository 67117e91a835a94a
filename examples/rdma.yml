# A GitHub workflow that tests an RDMA client and server with no hardware. See docs/ci.md.
name: rdma
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        provider: [mlx5, rxe]
    env:
      SERVER: ./server
      CLIENT: ./client 127.0.0.1
      EXEC: /opt/verbsfuzz/build/bin/verbsfuzz exec --provider ${{ matrix.provider }}
    steps:
      - name: Install packages
        run: |
          apt-get update
          apt-get install -y build-essential git libibverbs-dev librdmacm-dev ibverbs-providers
      - name: Build verbsfuzz
        env:
          REPOSITORY: ${{ vars.VERBSFUZZ_REPOSITORY }}
        run: |
          git clone --depth 1 "$REPOSITORY" /opt/verbsfuzz
          /opt/verbsfuzz/scripts/build verbsfuzz preload
      - uses: actions/checkout@v4
      - run: make CFLAGS='-g -O1'
      - name: Run each side
        run: |
          $EXEC --server "$SERVER" -- $CLIENT
          $EXEC --client "$CLIENT" -- $SERVER
      - name: Try each side's error paths
        run: |
          $EXEC --sweep --server "$SERVER" -- $CLIENT
          $EXEC --sweep --client "$CLIENT" -- $SERVER
