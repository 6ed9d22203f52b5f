name: Do faults and crashes ever make a job run more often than its budget allows?
about: "Ask with: check FILE --only fault,crash,end"
job:
  rules: [{ on: [preempted, failed], do: resubmit, times: 2 }]
steps:
  - repeat:
      times: 2
      steps:
        - until: { state: running }
        - end: preempted
always:
  - { executions: { atMost: 3 } }
  - { submissions: { atMost: 3 } }
finally: { state: [succeeded, failed, held] }
