#!/bin/bash
# Grades a class as a Slurm job array, then merges the shards into OUT.
#
#   platforms/slurm.sh SHARDS ASSIGNMENT CLASS OUT [more options of `framegrade grade`]
#
# Run it on a login node; it submits itself. The paths and framegrade must be visible on every node.
# Choose an account or a partition with Slurm's own SBATCH_ACCOUNT and SBATCH_PARTITION.
#SBATCH --job-name=framegrade
#SBATCH --cpus-per-task=2
#SBATCH --time=01:00:00
set -euo pipefail

if (($# < 4)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SHARDS ASSIGNMENT CLASS OUT [more options of framegrade grade]" >&2
  exit 2
fi
shards=$1 assignment=$2 class=$3 out=${4%/}
work=$out.shards

case ${FRAMEGRADE_STEP:-submit} in
submit)
  mkdir -p -- "$work"
  # A shard that fails must be missing, and not be taken from an earlier run.
  rm -f -- "$work"/*/results.json
  grading=$(FRAMEGRADE_STEP=grade sbatch --parsable --export=ALL --array="1-$shards" --output="$work/%a.log" "$0" "$@")
  # After any ending: if a shard failed, `merge` says which one is missing.
  merging=$(FRAMEGRADE_STEP=merge sbatch --parsable --export=ALL --dependency="afterany:${grading%%;*}" \
    --cpus-per-task=1 --output="$work/merge.log" "$0" "$@")
  echo "Job ${grading%%;*} grades $shards shards, and job ${merging%%;*} merges them into $out. Logs are in $work."
  ;;
grade)
  # The policy lives in OUT, where a run without shards would look for it.
  policy=()
  if [[ -e $out/policy.toml || -e $out/overrides.csv ]] && [[ " ${*:5}" != *" --policy"* ]]; then
    [[ -e $out/policy.toml ]] || echo 'format = 1' >"$out/policy.toml"
    policy=(--policy "$out/policy.toml")
  fi
  exec framegrade grade "$assignment" "$class" --out "$work/$SLURM_ARRAY_TASK_ID" \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}" "${policy[@]}" "${@:5}"
  ;;
merge)
  folders=()
  for ((shard = 1; shard <= shards; shard++)); do
    folders+=("$work/$shard")
  done
  exec framegrade merge "${folders[@]}" --out "$out"
  ;;
esac
