//! How a Swiss ranks.

use serde_json::Value;

use crate::support::*;

fn figure(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap_or_else(|| panic!("no {key} in {row}"))
}

#[test]
fn a_swiss_goes_by_what_a_round_robin_would_give_and_says_how_surely() {
    let desk = Desk::new();
    desk.class(7);
    desk.script("class/held", "");
    desk.write("class/held", "#!/missing\n");
    let mut report = desk.json("tournament class ./broken --format swiss --rounds 3 --out run");
    let held = report["standings"].as_array_mut().unwrap().pop().unwrap();
    assert!(["rank", "rank_low", "projected_points"].iter().all(|key| held[key].is_null()), "{held}");
    let projected: Vec<f64> = rows(&report).iter().map(|row| figure(row, "projected_points")).collect();
    assert!(
        projected.is_sorted_by(|a, b| a >= b) && (projected.iter().sum::<f64>() - 28.0).abs() < 0.05,
        "{report}"
    );
    assert_eq!(figure(row(&report, "broken"), "projected_points"), 0.0);
    for row in rows(&report) {
        assert!((figure(row, "rank_low")..=figure(row, "rank_high")).contains(&figure(row, "rank")));
        assert!((0.0..=4.0).contains(&(figure(row, "projected_points") - figure(row, "match_points"))));
    }
    assert!(rows(&report).iter().any(|row| row["rank_low"] != row["rank_high"]));
}

#[test]
fn a_swiss_in_which_all_have_met_is_the_round_robin() {
    let desk = Desk::new();
    desk.class(4);
    let swiss = desk.json("tournament class --format swiss --rounds 3 --out swiss");
    for (swiss, all) in rows(&swiss).iter().zip(rows(&desk.json("tournament class --out all"))) {
        assert_eq!([&swiss["name"], &swiss["projected_points"]], [&all["name"], &all["match_points"]]);
    }
}
