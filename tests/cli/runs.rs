//! Good scenes, and what the command writes about them.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, PAIR};

/// Two agents, and a command for them.
fn pair_with(ticks: u32, commands: &str) -> String {
    format!("ticks = {ticks}\ngroups = [{{ name = 'red', positions = [[0, 0], [0, 200]] }}]\ncommands = [{commands}]")
}

fn assert_near(point: [f32; 3], wanted: [f32; 2], within: f32) {
    assert!((point[0] - wanted[0]).hypot(point[1] - wanted[1]) <= within, "{point:?} is not near {wanted:?}");
}

#[test]
fn a_move_shows_in_the_summary_the_trace_and_the_events() {
    let run = Folder::new().run(&pair_with(90, "{ do = 'move', group = 'red', goals = [[600, 0], [600, 200]] }"));
    assert_eq!((&run.summary["ticks"], &run.summary["agents"]), (&json!(90), &json!(2)));
    assert_eq!(run.rows.len(), 2 * 91);
    assert_eq!((run.at(0, 1).position, run.at(0, 1).state.as_str()), ([0.0, 200.0, 0.0], "idle"));
    assert_eq!((run.at(1, 1).goal, run.at(1, 1).state.as_str()), ([600.0, 200.0, 0.0], "moving"));
    assert_near(run.at(90, 1).position, [600.0, 200.0], 101.0);
    assert_eq!(run.agents_of("arrived"), [0, 1]);
}

#[test]
fn the_trace_is_exact_and_can_be_thinned() {
    let folder = Folder::new();
    folder.write("scene.toml", "ticks = 7\ngroups = [{ name = 'a', positions = [[0.1, -1234567.9]] }]");
    folder.succeed(&["run", "scene.toml", "--trace", "t.csv", "--trace-every", "3"]);
    let rows = [0, 3, 6].map(|tick| format!("{tick},0,0.1,-1234567.9,0.0,0.1,-1234567.9,0.0,idle\n")).concat();
    assert_eq!(folder.text("t.csv"), format!("tick,agent,x,y,z,goal_x,goal_y,goal_z,state\n{rows}"));
    assert_eq!(folder.files(), ["scene.toml", "t.csv"]);
}

#[test]
fn threads_simd_and_outputs_leave_the_hash_alone() {
    let folder = Folder::new();
    let hash = folder.hash(PAIR);
    for flags in [&["--threads", "3"], &["--simd", "Baseline"], &["--picture", "p.png"], &["--events", "e.jsonl"]] {
        assert_eq!(folder.summary(flags)["hash"], hash, "{flags:?}");
    }
    assert_ne!(folder.hash(PAIR.replace("500", "-500")), hash);
}

#[test]
fn commands_apply_by_tick_then_in_file_order_and_may_repeat() {
    let run = Folder::new().run(&pair_with(
        12,
        "{ tick = 4, every = 2, until = 9, do = 'displace', group = 'red', by = [[10, 0], [-10, 0]] },
         { tick = 2, do = 'teleport', group = 'red', to = [5000, 5000] },
         { tick = 2, do = 'teleport', group = 'red', positions = [[1000, 0], [1000, 500]] }",
    ));
    let xs = [2, 3, 4, 5, 6, 7, 9, 12].map(|tick| run.at(tick, 0).position[0]);
    assert_eq!(xs, [0.0, 1000.0, 1000.0, 1010.0, 1010.0, 1020.0, 1030.0, 1030.0]);
    assert_near(run.at(12, 1).position, [970.0, 500.0], 0.0);
}

#[test]
fn agents_keep_their_numbers_as_others_come_and_go() {
    let run = Folder::new().run(&pair_with(
        30,
        "{ tick = 1, do = 'remove', group = 'red' },
         { tick = 3, do = 'spawn', name = 'late', count = 3, shape = 'triangle', users = [7, 8, 9] },
         { tick = 5, do = 'hold', group = ['red', 'late'] },
         { tick = 10, do = 'kill', group = 'late', seconds = 0.5 }",
    ));
    let present = |tick| run.rows.iter().filter(|row| row.tick == tick).map(|row| row.agent).collect::<Vec<_>>();
    assert_eq!([1, 2, 4, 30].map(present), [vec![0, 1], vec![], vec![2, 3, 4], vec![]]);
    assert_eq!([6, 20].map(|tick| run.at(tick, 4).state.as_str()), ["holding", "dying"]);
    assert!(run.events.contains(&json!({ "tick": 3, "kind": "spawned", "agent": 3, "value": 8 })));
    assert_eq!(run.agents_of("removed"), [0, 1, 2, 3, 4]);
}

#[test]
fn the_stop_latch_pauses_a_walk() {
    let run = Folder::new().run(&pair_with(
        60,
        "{ do = 'change', group = 'red', stopped = true }, { do = 'move', group = 'red', to = [5000, 0] },
         { tick = 30, do = 'change', group = 'red', stopped = false }",
    ));
    assert_near(run.at(30, 0).position, [0.0, 0.0], 0.0);
    assert!(run.at(60, 0).position[0] > 200.0);
}

#[test]
fn a_change_to_return_keeps_its_other_keys() {
    let run = Folder::new().run(
        "ticks = 90
         groups = [{ name = 'a', positions = [[0, 0]], return = { init_delay = 1 } }]
         commands = [{ do = 'change', group = 'a', return = { enable = true } },
                     { tick = 5, do = 'displace', group = 'a', by = [600, 0] }]",
    );
    let started = run.of("return_started").next().unwrap()["tick"].as_u64().unwrap();
    assert!((33..=37).contains(&started), "it started on tick {started}");
}

#[test]
fn the_host_drives_an_agent() {
    let run = Folder::new().run(
        "ticks = 12
         groups = [{ name = 'hero', positions = [[0, 0]], host_driven = true }]
         commands = [{ do = 'drive', group = 'hero', by = [10, 0], until = 4 },
                     { tick = 8, do = 'drive', group = 'hero', to = [60, 30], facing = [0, 1] }]",
    );
    assert_near(run.at(8, 0).position, [50.0, 0.0], 0.01);
    assert_near(run.at(12, 0).position, [60.0, 30.0], 0.01);
}

#[test]
fn a_formation_is_delivered_on_its_tick_and_then_ordered() {
    let run = Folder::new().run(
        "ticks = 10
         groups = [{ name = 'front', positions = [[-900, 0]] }, { name = 'back', positions = [[-500, 0]] }]
         [[commands]]
         tick = 2
         do = 'formation'
         group = ['back', 'front']
         ranks = [1, 0]
         shape = 'slots'
         center = [1000, 0]
         points = [[0, 0], [-300, 0]]
         max_ticks = 5",
    );
    let ready = json!({
        "tick": 6, "kind": "formation_ready", "agents": [1, 0], "grew": false,
        "goals": [[700.0, 0.0, 0.0], [1000.0, 0.0, 0.0]], "slots": [[1, 1, 0], [0, 0, 0]],
    });
    assert_eq!(run.of("formation_ready").collect::<Vec<_>>(), [&ready]);
    assert_eq!([7, 8].map(|tick| run.at(tick, 0).goal[0]), [-900.0, 1000.0]);
}

#[test]
fn a_formation_can_be_cancelled_or_move_nobody() {
    let run = Folder::new().run(&pair_with(
        10,
        "{ do = 'formation', group = 'red', name = 'line', center = [900, 0], max_ticks = 5 },
         { tick = 2, do = 'cancel_formation', name = 'line' },
         { tick = 3, do = 'formation', group = 'red', name = 'line', center = [900, 0], march = false },
         { tick = 8, do = 'cancel_formation', name = 'line' }",
    ));
    assert_eq!(run.of("formation_ready").map(|event| &event["tick"]).collect::<Vec<_>>(), [3]);
    assert!(run.rows.iter().all(|row| row.state == "idle"));
}

#[test]
fn a_map_file_gives_walls_and_heights_and_a_patch_opens_it() {
    let folder = Folder::new();
    folder.write("hill.map", "type octile\nheight 2\nwidth 7\nmap\nhhh@...\nhhh@...\n");
    let scene = "ticks = 120
        map = { file = 'hill.map', cell_size = 200, letters = { h = { height = 30 } } }
        groups = [{ name = 'a', positions = [[100, 200]] }]
        commands = [{ tick = 1, do = 'move', group = 'a', to = [1300, 200] },";
    let closed = folder.run(&format!("{scene}]"));
    assert_eq!((closed.at(0, 0).position[2], closed.agents_of("unreachable")), (30.0, vec![0]));
    let open = folder.run(&format!("{scene} {{ do = 'patch_cells', corner = [3, 0], size = [1, 2], costs = 1 }}]"));
    assert_eq!(open.agents_of("arrived"), [0]);
}

#[test]
fn an_obstacle_is_removed_by_name() {
    let scene = "ticks = 40
        obstacles = [{ name = 'hut', polygon = [[200, -900], [300, -900], [300, 900], [200, 900]] }]
        groups = [{ name = 'a', positions = [[0, 0]] }]
        commands = [{ tick = 1, do = 'displace', group = 'a', by = [500, 0] },
                    { tick = 2, do = 'remove_obstacle', name = 'hut' },
                    { tick = 3, do = 'displace', group = 'a', by = [500, 0] }]";
    let run = Folder::new().run(scene);
    assert!(run.at(3, 0).position[0] < 200.0 && run.at(40, 0).position[0] > 500.0);
}

#[test]
fn every_setting_reaches_the_world() {
    let folder = Folder::new();
    let plain = folder.hash(PAIR);
    let settings = "team = 'unaffiliated'; half_height = 90; avoidance = [90, 50]; speed = 100; acceleration = 50; \
        deceleration = 50; turn_rate = 1; facing = [0, 1]; mass = 5; user = 9; archetype = 2; layers = 0b10; mask = 0; \
        collides = false; movable = false; stopped = true; host_driven = true; flying = true; flight_height = 1; \
        lock_z = true; return = { enable = true }";
    for setting in settings.split("; ") {
        assert_ne!(folder.hash(PAIR.replace("radius = 40", setting)), plain, "{setting}");
    }
    let attitude = "from = 0\nto = 1\nis = 'Neutral'\n";
    assert_ne!(folder.hash(format!("{PAIR}[[attitudes]]\n{attitude}")), plain);
    assert_ne!(folder.hash(format!("{PAIR}[[commands]]\ndo = 'set_attitude'\n{attitude}")), plain);
}

#[test]
fn a_png_shows_agents_and_walls_in_the_chosen_view() {
    let folder = Folder::new();
    let scene = "ticks = 0
        obstacles = [{ polygon = [[100, 0], [200, 0], [200, 100], [100, 100]] }]
        groups = [{ name = 'a', team = 1, positions = [[-150, -50]] },
                  { name = 'b', team = 2, positions = [[-150, 50]] }]";
    folder.write("scene.toml", scene);
    folder.summary(&["--picture", "p.PNG", "--picture-size", "40", "--picture-view", "-200,-100,200,100"]);
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.bytes("p.PNG"))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((info.width, info.height), (40, 20));
    let [red, blue, wall, ground] = [(3, 5), (3, 15), (35, 15), (35, 5)].map(|(x, y)| &pixels[3 * (40 * y + x)..][..3]);
    assert!(red[0] > red[2] && blue[2] > blue[0] && wall[1] > 2 * ground[1], "{red:?} {blue:?} {wall:?} {ground:?}");
}

#[test]
fn a_gif_has_no_more_frames_than_asked() {
    let folder = Folder::new();
    folder.write("scene.toml", PAIR);
    folder.summary(&["--picture", "p.gif", "--picture-size", "64x48", "--picture-frames", "6"]);
    let bytes = folder.bytes("p.gif");
    let frames: Vec<_> = gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!((frames.len(), frames[0].width, frames[0].height), (6, 64, 48));
    assert!(frames[2].buffer.iter().any(|&entry| Some(entry) != frames[2].transparent), "nothing moved");
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let folder = Folder::new();
    folder.write("scene.toml", PAIR);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command(&["run", "scene.toml"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn the_small_examples_end_at_rest() {
    let scenes = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes");
    for name in ["charge", "gate", "formation-grid", "formation-circle", "formation-triangle", "formation-custom"] {
        let run = Folder::new().run_every(30, &fs::read_to_string(scenes.join(format!("{name}.toml"))).unwrap());
        let last = run.rows.last().unwrap().tick;
        for row in run.rows.iter().filter(|row| row.tick == last) {
            assert_eq!((row.state.as_str(), row.position), ("idle", run.at(last - 30, row.agent).position), "{name}");
        }
        assert_eq!(run.agents_of("arrived").len(), if name == "charge" { 21 } else { run.agents_of("spawned").len() });
        assert!(name != "charge" || run.agents_of("return_finished").len() > 20, "the charge scattered nobody");
    }
}

#[test]
fn a_squad_that_has_fallen_is_not_joined_split_or_merged_into() {
    let commands =
        "{ do = 'form_squad', agents = [0], name = 'fallen' }, { do = 'form_squad', agents = [1], name = 'left' },
        { do = 'remove', agents = [0] },
        { tick = 2, do = 'join_squad', agents = [1], squad = 'fallen' },
        { tick = 2, do = 'merge_squads', squad = 'left', into = 'fallen' },
        { tick = 2, do = 'split_squad', agents = [0], squad = 'fallen', name = 'part' },
        { tick = 3, do = 'halt', squad = 'part' }";
    assert_eq!(Folder::new().run(&pair_with(5, commands)).at(5, 1).state, "in_rank");
}

#[test]
fn squad_commands_pass_over_the_dead_and_may_repeat() {
    let commands = "{ do = 'form_squad', group = 'red', name = 'all' },
        { tick = 1, every = 1, do = 'split_squad', agents = [0], squad = 'all', name = 'part' },
        { tick = 3, do = 'kill', agents = [0], seconds = 5 },
        { tick = 3, every = 1, do = 'reshape', squad = 'part' },
        { tick = 4, do = 'form_squad', agents = [0], name = 'ghosts' },
        { tick = 5, do = 'merge_squads', squad = ['ghosts', 'part', 'all'], into = 'all' }";
    assert_eq!(Folder::new().run(&pair_with(30, commands)).at(30, 1).state, "in_rank");
}

#[test]
fn a_squad_that_has_lost_its_name_keeps_it_in_its_events() {
    let commands = "{ do = 'form_squad', agents = [0], name = 's' }, { do = 'march', squad = 's', to = [300, 0] },
        { tick = 1, do = 'form_squad', agents = [1], name = 's' }";
    let run = Folder::new().run(&pair_with(150, commands));
    assert_eq!(Vec::from_iter(run.of("squad_arrived").map(|event| &event["squad"])), ["s"]);
}

#[test]
fn reveals_that_end_in_time_do_not_count_against_their_limit() {
    let reveal =
        |n| format!("{{ tick = {}, do = 'reveal', team = 1, center = [0, 0], radius = 9, seconds = 0.1 }},", n / 50);
    let commands: String = (0..4200).map(reveal).collect();
    assert!(Folder::new().hash(format!("fog = {{}}\n{}", pair_with(90, &commands))).is_string());
}

#[test]
fn without_a_scene_it_plays_and_draws_the_built_in_battle() {
    let folder = Folder::new();
    let text = folder.succeed(&["--ticks", "20", "--picture-size", "320"]);
    assert!(text.contains("agents   12000") && text.contains("ms a step") && text.contains("hash"), "{text}");
    assert!(folder.bytes("battle.png").starts_with(b"\x89PNG"));
}

#[test]
fn the_scene_in_the_manual_runs() {
    let scene = include_str!("../../docs/scenes.md").split("```").find_map(|block| block.strip_prefix("toml")).unwrap();
    assert!(!Folder::new().run_every(100, scene).agents_of("arrived").is_empty());
}
