# Register these with `iikae deploy`, or with `prefect deploy --all` in this folder.
name: iikae

# The flows come from the installed package, so a worker has nothing to pull.
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: .

deployments:
  - name: scheduled
    description: The whole experiment, which sends its model work to the pool gpu.
    entrypoint: iikae.flows.experiment.experiment
    work_pool:
      name: cpu
    concurrency_limit: 1
    schedules:
      - slug: nightly
        cron: "0 2 * * *"
        timezone: Asia/Tokyo
    parameters:
      project: "{{ $PWD }}"
      workers: true
      continuous: true

  - name: worker
    description: One batch of an experiment's model work.
    entrypoint: iikae.flows.batch.batch
    work_pool:
      name: gpu
