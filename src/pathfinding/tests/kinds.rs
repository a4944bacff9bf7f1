//! Classes that share tiles must still each get their own way.

use super::*;
use crate::terrain::SurfaceDef;

#[test]
fn each_filter_finds_what_a_world_of_only_its_walls_would() {
    let mut outcomes = [0, 0];
    for seed in 0..6 {
        let mut dice = Dice::new(seed);
        let mut map = dice.map(3000.0, 120, true);
        map.surfaces = map.costs.iter().map(|&cost| cost / 3).collect();
        map.costs.iter_mut().for_each(|cost| *cost = (*cost).min(1));
        map.surface_types =
            [0b111, 0b011, 0b110, 0b101].map(|open_to| SurfaceDef { open_to, ..Default::default() }).into();
        let mut gate = |_| {
            let owner = [None, Some(0), Some(1)][dice.below(3) as usize].map(crate::teams::Team);
            (dice.polygon(3000.0), ObstacleDef { open_to: dice.below(4) as u16, owner, see_through: false })
        };
        let gates: Vec<_> = (0..40).map(&mut gate).collect();
        let mut shared = Ghosts::new(Some(&map), &[]).navigation;
        gates.iter().zip(0..).for_each(|((polygon, def), id)| _ = shared.add_obstacle(id, polygon, *def).unwrap());

        for filter in (0..9).map(|index| MoveFilter::new(index % 3, (index / 3).into())) {
            let is_open = |kinds: u16| kinds >> filter.kind & 1 == 1;
            let open = map.surfaces.iter().map(|&surface| is_open(map.surface_types[usize::from(surface)].open_to));
            let costs = map.costs.iter().zip(open).map(|(&cost, is_open)| cost * u8::from(is_open)).collect();
            let plain = MapDef { costs, surfaces: vec![], surface_types: vec![], ..map.clone() };
            let walls = gates
                .iter()
                .filter(|(_, def)| !is_open(def.open_to) && def.owner.map(|team| team.0 as u8) != filter.team());
            let mut own = Ghosts::new(Some(&plain), &walls.map(|gate| gate.0.clone()).collect::<Vec<_>>()).navigation;
            for _ in 0..20 {
                let from = own.terrain().space().nearest_free(dice.point(3000.0), 40.0).unwrap();
                let to = dice.point(3000.0);
                let path = shared.find_path(from, to, 40.0, filter);
                let reachable = own.can_reach(from, to, 40.0);
                assert_eq!([shared.reachable(from, to, 40.0, filter), path.last() == Some(&to)], [reachable; 2]);
                assert!(path.windows(2).all(|leg| own.terrain().space().is_clear(leg[0], leg[1], 40.0)), "{path:?}");
                outcomes[usize::from(reachable)] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
}
