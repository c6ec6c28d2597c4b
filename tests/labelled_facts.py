"""Model-labelled pairs of facts, the earlier one first."""


def _pairs(text):
    return [tuple(block.strip().split("\n")) for block in text.strip().split("\n\n")]


RESTATED = _pairs("""
The integration tests need a running Redis container.
Integration tests require a running Redis container

Run the migrations before seeding the database.
Always run migrations before seeding the DB, or the seed fails on missing tables.

The build cache lives in /tmp/cache and is cleared nightly.
The build cache is stored in `/tmp/cache` and is wiped nightly.

Don't edit files under gen/ by hand.
Do not edit the files under gen/ by hand, because the build doesn't keep them.

The payment webhook retries 3 times.
The payment webhook retries three times with exponential backoff.

Use pnpm for installing packages in this repo.
Use pnpm for installing packages in this repository. The lock file is pnpm-lock.yaml.

The staging deploy needs the VPN before it can reach the registry.
The staging deploy needs the VPN (the office profile) before it can reach the registry.

You have to restart the worker after changing settings.py.
You must restart the worker manually after editing settings.py.

The GraphQL schema is generated from the models.
The GraphQL schema is automatically generated from the models.

The release script tags the commit and pushes the tag.
The release script tags the commit, then pushes the tag to origin.

运行测试之前需要先启动数据库。
运行测试之前必须先启动数据库，否则连接会超时。

部署脚本只能在主分支上运行
部署脚本只能在主分支上运行。详见 docs/deploy.md
""")

# Nearly the same words, but another fact: kept apart, and pointed out.
CONTRADICTED = _pairs("""
The orders endpoint is safe to retry.
The orders endpoint is not safe to retry.

The session cache does expire on logout.
The session cache doesn't expire on logout.

In the release branch always squash commits.
In the release branch never squash commits.

The mobile client supports offline mode.
The mobile client no longer supports offline mode.

The mobile client supports offline mode.
The mobile client used to support offline mode.

The nightly job needs the VPN.
The nightly job needs the VPN. This is no longer true.

The nightly job needs the VPN.
The nightly job needs the VPN, except on the build server.

For local runs enable the query cache.
For local runs disable the query cache.

Run the linter script before the formatter.
Run the linter script after the formatter.

On a fresh clone run migrate before seed.
On a fresh clone run seed before migrate.

The sync job copies rows to the replica.
The sync job copies rows from the replica.

The retry helper class calls the scheduler.
The retry helper class is called by the scheduler.

The request timeout is set to 30 seconds.
The request timeout is set to 60 seconds.

The project builds with Python 3.1
The project builds with Python 3.11

Token refresh logic lives in src/auth.ts.
Token refresh logic lives in src/oauth.ts.

Restart the worker pool of the billing service after a deploy.
Restart the worker pool of the search service after a deploy.

Before a release run the tests.
Before a release run the browser tests.

Clean the build tree with git clean -x
Clean the build tree with git clean -X

The batch size must stay < 500 rows.
The batch size must stay > 500 rows.

The default billing tier is plan A for new accounts.
The default billing tier is plan B for new accounts.

The legacy importer handles XML feeds.
The legacy importer handles XML feeds poorly.

The ORM session is thread-safe.
The ORM session is thread-safe in theory; in practice it corrupts state.

The queue guarantees ordering.
The queue guarantees ordering, or so the docs claim; it does not.

A merge needs one review and green checks.
A merge needs one review or green checks.

Der lokale Cache funktioniert
Der lokale Cache funktioniert nicht

这个接口可以安全地重试。
这个接口不可以安全地重试。

运行测试之前需要启动数据库。
运行测试之后需要启动数据库。

本地开发环境需要启用缓存
本地开发环境需要禁用缓存
""")

PARAPHRASED = _pairs("""
Run the migrations before seeding the database.
The DB must be migrated before you seed it.

The integration tests need a running Redis container.
Start Redis in a container first, otherwise integration tests fail.

Never edit the generated protobuf files by hand.
Protobuf files are generated, so manual edits get overwritten.

API timestamps are always in UTC.
Every timestamp that the API returns uses UTC.

Use pnpm instead of npm to install dependencies.
Dependencies are installed with pnpm here; npm breaks the lock file.

The staging deploy only works over the VPN.
You have to be connected to the VPN to deploy to staging.

Prices are stored as integer cents, never floats.
We keep prices in cents as integers and avoid floating point.

The auth token expires after 15 minutes.
Authentication tokens are valid for fifteen minutes only.

Feature flags are cached for a minute, so a change is not visible at once.
A changed feature flag takes up to a minute to show because of caching.

Webhook handlers must be idempotent because Stripe delivers events twice.
Stripe can send the same event more than once, so make each webhook handler idempotent.

The checkout test is flaky when run in parallel.
Running in parallel makes the checkout test fail at random.

Restart the Celery worker after changing task code.
Celery workers do not reload, so restart them whenever a task is modified.

运行测试之前需要先启动数据库。
数据库要先启动，然后才能运行测试。

价格以整数分存储，不要使用浮点数。
不要用浮点数保存价格，统一存储为整数分。
""")

UNRELATED = _pairs("""
The payment service uses Stripe for cards.
The payment service retries failed webhooks three times.

When running the integration tests locally, start Docker first.
When running the integration tests locally, set TZ=UTC.

The auth token expires after 15 minutes.
The auth token is sent in the X-Session header.

Database migrations live in db/migrate.
Database migrations must be reviewed by the platform team.

The search index is rebuilt every night.
Search results are ranked by recency.

The CI pipeline caches node_modules between runs.
The CI pipeline runs on Ubuntu 22.04 with two cores.

Redis holds the rate limit counters.
The integration tests need a running Redis container.

The order export job writes CSV files to S3.
The order export job is owned by the finance team.

Use pnpm instead of npm.
Use ruff instead of flake8.

The admin dashboard is built with React and Vite.
Only staff accounts can open the admin dashboard.

支付服务使用 Stripe 处理信用卡。
支付服务的日志保留三十天。

运行测试之前需要先启动数据库。
数据库备份每天凌晨上传到对象存储。
""")
