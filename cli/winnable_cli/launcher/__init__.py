"""Redis, the API and the workers on one machine. Private: use `winnable up`.

`service` starts and watches them, `folder` holds their data, `redis_server` configures Redis,
`remote` opens it to other machines, and `children` and `reaper` see that none of them outlives the
launcher.
"""
