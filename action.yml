name: benchcol
description: Gate a pull request on recorded production cases
branding:
  icon: check-circle
  color: blue

inputs:
  root:
    description: The folder that holds otis-benchmark.json
    default: .
  bundle-key:
    description: The secret that the committed bundle is encrypted under
    default: ""
  github-token:
    description: The token that posts the comment, the status and the check run
    default: ${{ github.token }}
  shard:
    description: Run one part of the cases, as i/n, or "merge" to join the parts
    default: ""
  max-case-runs:
    description: The most case runs that the job may spend, with all its shards
    default: ""
  args:
    description: Further flags for `benchcol ci`, separated by spaces
    default: ""

outputs:
  status:
    description: success, failure, error, cached or skipped
    value: ${{ steps.gate.outputs.status }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/run.sh" identify'
      env:
        ROOT: ${{ inputs.root }}
        SHARD: ${{ inputs.shard }}

    - id: binary
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/benchcol/bin
        key: benchcol-bin-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.source }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/action/run.sh" install'
    # Saved now, since a red gate would skip a save at the end of the job.
    - if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/benchcol/bin
        key: ${{ steps.binary.outputs.cache-primary-key }}

    - id: baseline
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/benchcol/state
        key: benchcol-state-${{ steps.source.outputs.version }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: benchcol-state-${{ steps.source.outputs.version }}-

    - if: inputs.shard == 'merge'
      uses: actions/download-artifact@v4
      with:
        pattern: benchcol-${{ steps.source.outputs.version }}-shard-*
        path: ${{ runner.temp }}/benchcol/shards

    - id: gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/run.sh" gate'
      env:
        ROOT: ${{ inputs.root }}
        SHARD: ${{ inputs.shard }}
        MAX_CASE_RUNS: ${{ inputs.max-case-runs }}
        ARGS: ${{ inputs.args }}
        BENCHCOL_BUNDLE_KEY: ${{ inputs.bundle-key || env.BENCHCOL_BUNDLE_KEY }}
        GITHUB_TOKEN: ${{ inputs.github-token }}

    # A pull request saves nothing: its own copy would hide later baselines from it.
    - if: >-
        !cancelled() && (github.event_name == 'push' || github.event_name == 'schedule') &&
        (inputs.shard == '' || inputs.shard == 'merge') && steps.gate.outputs.state == 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/benchcol/state
        key: ${{ steps.baseline.outputs.cache-primary-key }}

    # The rest of that folder is not for sharing.
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: benchcol-${{ steps.source.outputs.version }}-${{ steps.source.outputs.part }}
        path: |
          ${{ runner.temp }}/benchcol/out/comment.md
          ${{ runner.temp }}/benchcol/out/junit.xml
          ${{ runner.temp }}/benchcol/out/run.age
          ${{ runner.temp }}/benchcol/out/shard-*.json
        if-no-files-found: ignore
        overwrite: true
        retention-days: 14
