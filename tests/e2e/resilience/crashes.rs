use hangar_tests::{TestDatabase, TestServer, TestWorker, eventually};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::workload::{Workload, end_leases, host};

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn nothing_is_lost_or_done_twice_when_each_part_is_killed_in_turn() {
    let mut server = TestServer::start_at(TestDatabase::alone(), host()).await;
    let mut workload = Workload::start(&server, &server.url).await;

    server.kill();
    server.revive();
    end_leases(&server).await;
    workload.goes_on().await;

    workload.worker.kill();
    workload.worker = TestWorker::start(&workload.laptop);
    end_leases(&server).await;
    workload.goes_on().await;

    let cluster = server.database.cluster();
    kill(Pid::from_raw(cluster.pid().unwrap().unwrap().cast_signed()), Signal::SIGKILL).unwrap();
    eventually("PostgreSQL to die", || cluster.pid().unwrap().is_none().then_some(()));
    cluster.start(&|_| {}).unwrap();
    end_leases(&server).await;
    workload.goes_on().await;

    workload.assert_balanced(&server).await;
}
