//! One suite for every backend: whatever is committed, each answers as the simulator's maps do.

use std::ops::Bound;

use fastrand::Rng;
use redb::backends::InMemoryBackend;
use serene_core::storage::{
    Batch, Direction, KeyRange, Memory, Raw, RawRow, Snapshot, StoreError, Table, Transaction,
};
use serene_core::time::Now;
use serene_transport::db::postgres;
use serene_transport::db::remote::{Remote, Signals};
use serene_transport::db::{RedbSnapshot, apply, open_backend};

use crate::harness::Postgres;

/// The first name starts the second, and the third is never written.
const TABLES: [Table<String, Raw>; 3] = [Table::new("a"), Table::new("ab"), Table::new("unused")];

trait Backend {
    fn apply(&self, batch: Batch);

    fn read(&self, work: &mut dyn FnMut(&dyn Snapshot));
}

impl Backend for redb::Database {
    fn apply(&self, batch: Batch) {
        apply(self, batch).unwrap();
    }

    fn read(&self, work: &mut dyn FnMut(&dyn Snapshot)) {
        work(&RedbSnapshot::begin(self).unwrap());
    }
}

impl Backend for postgres::Postgres {
    fn apply(&self, batch: Batch) {
        (self.commit(Box::new(|_, _| Ok((batch, Signals::default()))))).unwrap();
    }

    fn read(&self, work: &mut dyn FnMut(&dyn Snapshot)) {
        Remote::read(self, true, Box::new(work)).unwrap();
    }
}

/// Short keys of few letters, so that many are equal or start one another.
fn key(rng: &mut Rng) -> String {
    let len = rng.usize(..7);
    (0..len)
        .map(|_| ['\0', 'a', 'b', '\u{ff}'][rng.usize(..4)])
        .collect()
}

fn batch(seed: u64) -> Batch {
    let (mut rng, empty) = (Rng::with_seed(seed), Memory::default());
    let mut tx = Transaction::new(&empty, Now::default());
    for _ in 0..rng.usize(..[600, 4][seed as usize % 2]) {
        let (table, key) = (TABLES[rng.usize(..2)], key(&mut rng));
        let len = if rng.u32(..100) == 0 {
            50_000
        } else {
            rng.usize(..40)
        };
        match rng.u32(..4) {
            0 => tx.delete(table, key),
            _ => tx.put(table, key, &Raw(vec![rng.u8(..); len])).unwrap(),
        }
    }
    tx.into_batch()
}

/// The answers to a seed's questions.
fn answers(snapshot: &dyn Snapshot, seed: u64) -> Vec<(String, Vec<Option<RawRow>>)> {
    let (mut rng, mut answers) = (Rng::with_seed(seed), Vec::new());
    for table in TABLES.map(|table| table.name) {
        let mut keys = Vec::from_iter((0..20).map(|_| key(&mut rng).into_bytes()));
        let rows = |values: Vec<Option<Vec<u8>>>| {
            let row = |(key, value): (&Vec<u8>, Option<_>)| Some((key.clone(), value?));
            keys.iter().zip(values).map(row).collect()
        };
        answers.push((
            format!("{table}: together"),
            rows(snapshot.get_many(table, &keys).unwrap()),
        ));
        let singly = keys.iter().map(|key| snapshot.get(table, key).unwrap());
        answers.push((format!("{table}: singly"), rows(singly.collect())));
        answers.push((
            format!("{table}: {} rows", snapshot.count(table).unwrap()),
            Vec::new(),
        ));

        keys.sort();
        keys.dedup();
        for _ in 0..8 {
            let low = rng.usize(..keys.len() - 1);
            let ends = [low, rng.usize(low + 1..keys.len())].map(|at| match rng.u32(..3) {
                0 => Bound::Included(keys[at].clone()),
                1 => Bound::Excluded(keys[at].clone()),
                _ => Bound::Unbounded,
            });
            let direction = [Direction::Forward, Direction::Backward][rng.usize(..2)];
            let (range, most) = (
                KeyRange(ends[0].clone(), ends[1].clone()),
                1 << rng.u32(..16),
            );
            let rows = snapshot.range(table, range, direction).unwrap().take(most);
            let rows = rows.map(|row| Some(row.unwrap())).collect();
            answers.push((format!("{table}: {ends:?} {direction:?}"), rows));
        }
    }
    answers
}

fn agrees_with_the_model(backend: &impl Backend) {
    let mut model = Memory::default();
    // The questions recur, so that a backend which keeps rows must know which have changed.
    let agree = |snapshot: &dyn Snapshot, model: &Memory, seed: u64| {
        let answers = [snapshot, model].map(|snapshot| answers(snapshot, seed % 3));
        for (got, expected) in answers[0].iter().zip(&answers[1]) {
            assert!(got == expected, "seed {seed}: {} for {}", got.0, expected.0);
        }
    };
    for seed in 0..40 {
        backend.read(&mut |earlier| {
            // A snapshot shows no commit after its first answer, whatever later ones have read.
            earlier.get("a", b"first").unwrap();
            let before = model.clone();
            backend.apply(batch(seed));
            model.apply(batch(seed));
            backend.read(&mut |later| agree(later, &model, seed));
            agree(earlier, &before, seed);
        });
        backend.read(&mut |snapshot| agree(snapshot, &model, seed));
    }
    backend.read(&mut |snapshot| assert_eq!(snapshot.tables().unwrap(), ["a", "ab"]));
}

fn client(server: &Postgres) -> postgres::Postgres {
    postgres::Postgres::new(server.url().parse().unwrap()).unwrap()
}

#[test]
fn redb_agrees_with_the_model() {
    agrees_with_the_model(&open_backend(InMemoryBackend::new()).unwrap());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_agrees_with_the_model() {
    let server = Postgres::start();
    let (ours, theirs) = (client(&server), client(&server));
    agrees_with_the_model(&ours);

    // Another node commits more often than the database remembers.
    for value in 0..300_u16 {
        let mut batch = Batch::default();
        batch.set(
            "a",
            vec![u8::from(value > 0)],
            Some(value.to_be_bytes().into()),
        );
        if value == 0 {
            Backend::read(&ours, &mut |snapshot| drop(snapshot.get("a", &[0])));
        }
        theirs.apply(batch);
    }
    Backend::read(&ours, &mut |snapshot| {
        assert_eq!(snapshot.get("a", &[0]), Ok(Some(vec![0, 0])))
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_commits_take_turns_and_a_failed_one_leaves_nothing() {
    let server = Postgres::start();
    let count_up = |client: &postgres::Postgres, outcome: Result<(), StoreError>| {
        client.commit(Box::new(|snapshot, _| {
            let mut batch = Batch::default();
            let count = snapshot.get("count", b"")?.map_or(0, |count| count[0]);
            batch.set("count", Vec::new(), Some(vec![count + 1]));
            outcome.map(|()| (batch, Signals::default()))
        }))
    };
    // They also race to create the tables.
    std::thread::scope(|threads| {
        for _ in 0..4 {
            threads.spawn(|| {
                let client = client(&server);
                (0..25).for_each(|_| count_up(&client, Ok(())).unwrap());
                assert_eq!(
                    count_up(&client, Err(StoreError::Bug)),
                    Err(StoreError::Bug)
                );
            });
        }
    });
    let check =
        &mut |snapshot: &dyn Snapshot| assert_eq!(snapshot.get("count", b""), Ok(Some(vec![100])));
    Backend::read(&client(&server), check);
}
