name: tpcheck
description: Find synchronization bugs in CUDA code. Needs no build, CUDA toolkit or GPU.
branding:
  icon: cpu
  color: green

inputs:
  paths:
    description: The files and folders to check, one on each line.
    default: .
  options:
    description: Options for tpcheck, divided by spaces or lines. Quotes keep a value with spaces together.
    default: ""
  sarif-file:
    description: Where to write SARIF for code scanning. By default there are only annotations.
    default: ""

runs:
  using: composite
  steps:
    - id: setup
      name: Install tpcheck's dependencies
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/github-action" setup'
    - name: Restore tpcheck
      id: restore
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/tpcheck
        key: ${{ steps.setup.outputs.cache-key }}
    - name: Build tpcheck
      if: steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/github-action" build'
    # Saved here and not after the job, which findings would fail.
    - name: Save tpcheck
      if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/tpcheck
        key: ${{ steps.setup.outputs.cache-key }}
    - name: Run tpcheck
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-action" check'
