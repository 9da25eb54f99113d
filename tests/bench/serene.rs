//! The binary under measurement, with default settings and data of its own.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serene_transport::db::FILE_NAME;
use tempfile::TempDir;

pub const REFRESH: [&str; 3] = ["refresh", "--all", "--feeds-only"];
const MB: f64 = 1e6;

pub struct Serene {
    binary: PathBuf,
    pub home: TempDir,
    /// Variables beside the usual ones.
    pub settings: Vec<(&'static str, String)>,
    /// The most files that its daemon may have open.
    pub open_files: Option<u64>,
}

/// What one run of a program cost.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_mb: f64,
}

/// A process that is killed, as by `kill -9`, when this is dropped.
pub struct Process(Child);

impl Serene {
    /// The data goes under `target`, since the system's temporary directory may be in memory.
    pub fn new(binary: &Path) -> Result<Serene> {
        Ok(Serene {
            binary: binary.canonicalize()?,
            home: TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?,
            settings: Vec::new(),
            open_files: None,
        })
    }

    /// The same data, for another binary.
    pub fn run_by(self, binary: &Path) -> Result<Serene> {
        let binary = binary.canonicalize()?;
        Ok(Serene { binary, ..self })
    }

    /// Any program, in surroundings that hold our settings and none of the user's.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.home).env_clear();
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("SERENE_DATA_DIR", self.home.path().join("data"));
        command.env("SERENE_ALLOW_NETWORKS", "127.0.0.0/8");
        command.env("SERENE_PUBLIC_URL", "https://reader.example");
        command.env("SSL_CERT_FILE", self.roots());
        command.envs(self.settings.iter().cloned());
        command
    }

    pub fn roots(&self) -> PathBuf {
        self.home.path().join("roots.pem")
    }

    /// The command's output, and the seconds that it took.
    pub fn run(&self, arguments: &[&str]) -> Result<(Vec<u8>, f64)> {
        timed(self.program(&self.binary).args(arguments))
    }

    pub fn measure(&self, arguments: &[&str]) -> Result<Cost> {
        self.measure_other(&self.binary, arguments)
    }

    pub fn measure_other(&self, program: &Path, arguments: &[&str]) -> Result<Cost> {
        let mut time = self.program("time");
        time.args(["--format=%U %S %M", "--output=usage"]);
        let (_, seconds) = timed(time.arg(program).args(arguments))?;
        let usage = fs::read_to_string(self.home.path().join("usage"))?;
        let usage: Vec<f64> = usage.split_whitespace().flat_map(str::parse).collect();
        let [user, system, peak_kib] = usage[..] else {
            bail!("this needs GNU time")
        };
        Ok(Cost {
            seconds,
            cpu_seconds: user + system,
            peak_mb: peak_kib * 1024.0 / MB,
        })
    }

    pub fn import(&self, urls: impl Iterator<Item = String>) -> Result<Cost> {
        let mut opml = BufWriter::new(File::create(self.home.path().join("feeds.opml"))?);
        writeln!(opml, "<opml version='2.0'><body>")?;
        for url in urls {
            writeln!(opml, "<outline xmlUrl='{url}'/>")?;
        }
        writeln!(opml, "</body></opml>")?;
        opml.flush()?;
        self.measure(&["import", "feeds.opml"])
    }

    pub fn add_user(&self, name: &str, password: &str) -> Result<()> {
        let input = self.home.path().join("password");
        fs::write(&input, password)?;
        let mut command = self.program(&self.binary);
        timed(
            command
                .args(["user", "add", name])
                .stdin(File::open(input)?),
        )
        .map(drop)
    }

    /// The host and port of the daemon, as its log gives them.
    pub fn address(&self) -> Result<String> {
        let log = fs::read_to_string(self.home.path().join("serve.log"))?;
        let mut words = log.split_whitespace();
        let address = words.find_map(|word| word.strip_prefix("url=http://"));
        Ok(address.context("the daemon is not serving")?.to_owned())
    }

    /// One figure of `serene status`.
    pub fn count(&self, name: &str) -> Result<usize> {
        let (status, _) = self.run(&["status", "--json"])?;
        let mut status: serde_json::Value = serde_json::from_slice(&status)?;
        serde_json::from_value(status[name].take()).with_context(|| format!("no count of {name}"))
    }

    /// A figure is worth nothing unless the whole job was done.
    pub fn expect_entries(&self, expected: usize) -> Result<()> {
        let stored = self.count("entries")?;
        ensure!(stored == expected, "{stored} entries, not {expected}");
        Ok(())
    }

    /// The disk space of the data directory.
    pub fn disk_mb(&self) -> f64 {
        disk_bytes(&self.home.path().join("data")) as f64 / MB
    }

    /// The part of that which is not the search index.
    pub fn database_mb(&self) -> f64 {
        disk_bytes(&self.home.path().join("data").join(FILE_NAME)) as f64 / MB
    }

    pub fn spawn(&self, arguments: &[&str]) -> Result<Process> {
        let mut command = self.program(&self.binary);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Process(command.args(arguments).spawn()?))
    }

    /// Starts the daemon, and waits until its scheduler answers.
    pub fn serve(&self) -> Result<Process> {
        let listen = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
        let log = self.home.path().join("serve.log");
        let mut command = self.program("prlimit");
        command.args(self.open_files.map(|most| format!("--nofile={most}")));
        command.arg("--").arg(&self.binary);
        command.arg("serve").env("SERENE_LISTEN", &listen);
        let output = File::create(self.home.path().join("serve.out"))?;
        command.stdout(output).stderr(File::create(&log)?);
        let mut daemon = Process(command.spawn()?);
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .build()
            .new_agent();
        while agent
            .get(format!("http://{listen}/healthz"))
            .call()
            .is_err()
        {
            ensure!(daemon.is_running()?, "{}", fs::read_to_string(&log)?);
            sleep(Duration::from_millis(10));
        }
        self.count("feeds")?;
        Ok(daemon)
    }
}

impl Process {
    pub fn is_running(&mut self) -> Result<bool> {
        Ok(self.0.try_wait()?.is_none())
    }

    /// `VmRSS` is the memory that is resident now, `VmHWM` the most that ever was.
    pub fn memory_mb(&self, name: &str) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        let mut words = status
            .split([':', '\t', '\n', ' '])
            .filter(|it| !it.is_empty());
        let kib = words.find(|word| *word == name).and(words.next());
        Ok(kib.context("the daemon has ended")?.parse::<f64>()? * 1024.0 / MB)
    }

    pub fn cpu_seconds(&self) -> Result<f64> {
        cpu_seconds_of(&self.0.id().to_string())
    }
}

/// With that of its children that have ended.
pub fn cpu_seconds_of(process: &str) -> Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat"))?;
    let (_, fields) = stat.rsplit_once(") ").context("a process has a name")?;
    let ticks = fields.split(' ').skip(11).take(4).map(str::parse::<f64>);
    Ok(ticks.sum::<Result<f64, _>>()? / 100.0)
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.kill().and(self.0.wait()));
    }
}

fn timed(command: &mut Command) -> Result<(Vec<u8>, f64)> {
    let (started, name) = (Instant::now(), command.get_program().to_owned());
    let output = command
        .output()
        .with_context(|| format!("running {name:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name:?} failed: {errors}");
    Ok((output.stdout, started.elapsed().as_secs_f64()))
}

/// Files of the search index come and go meanwhile.
fn disk_bytes(path: &Path) -> u64 {
    let own = path.symlink_metadata().map_or(0, |it| it.blocks() * 512);
    let inside = fs::read_dir(path).into_iter().flatten().flatten();
    own + inside.map(|entry| disk_bytes(&entry.path())).sum::<u64>()
}
