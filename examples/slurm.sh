#!/bin/bash
# One case on eight GPUs of two nodes, carried on in further jobs until it is done: sbatch slurm.sh aorta.toml
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append

out=${1%.toml}.$SLURM_JOB_ID.out
resume=()
if [ -f "$out/checkpoint.bruit" ]; then
  resume=(--resume)
fi

# The limit leaves ten minutes of the job for the checkpoint and the results.
mpirun --bind-to none bruit run "$1" --out "$out" --device gpu --set 'time.wall_limit=230 min' "${resume[@]}"
status=$?

if [ $status -eq 5 ]; then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit $status
