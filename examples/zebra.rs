//! The zebra puzzle, on variables whose values are enums: five houses in a row, and fourteen clues.

use csp::{Error, Fact, Model, Uniqueness, Var, all_different, any_of};

use Colour::*;
use Drink::*;
use Nation::*;
use Pet::*;
use Sport::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
enum Colour { Red, Green, Ivory, Yellow, Blue }

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
enum Nation { English, Spanish, Ukrainian, Norwegian, Japanese }

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
enum Drink { Coffee, Tea, Milk, Juice, Water }

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
enum Pet { Dog, Snails, Fox, Horse, Zebra }

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
enum Sport { Golf, Rowing, Tennis, Cycling, Judo }

/// One variable for each house, all with different values.
fn houses<T: Copy + Ord + Send + Sync + 'static>(model: &mut Model, values: [T; 5]) -> Vec<Var<T>> {
    let vars = model.vars(5, values);
    model.require(all_different(&vars));
    vars
}

/// For each house, the fact that it has the value.
fn has<T: Copy + Ord>(vars: &[Var<T>], value: T) -> Vec<Fact> {
    vars.iter().map(|var| var.is(value)).collect()
}

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let colour = houses(&mut model, [Red, Green, Ivory, Yellow, Blue]);
    let nation = houses(&mut model, [English, Spanish, Ukrainian, Norwegian, Japanese]);
    let drink = houses(&mut model, [Coffee, Tea, Milk, Juice, Water]);
    let pet = houses(&mut model, [Dog, Snails, Fox, Horse, Zebra]);
    let sport = houses(&mut model, [Golf, Rowing, Tennis, Cycling, Judo]);

    let same = |a: Vec<Fact>, b: Vec<Fact>| any_of((0..5).map(|at| a[at] & b[at]));
    let left_of = |a: &[Fact], b: &[Fact]| any_of((0..4).map(|at| a[at] & b[at + 1]));
    let beside = |a: Vec<Fact>, b: Vec<Fact>| left_of(&a, &b) | left_of(&b, &a);
    model.require(same(has(&nation, English), has(&colour, Red)));
    model.require(same(has(&nation, Spanish), has(&pet, Dog)));
    model.require(same(has(&drink, Coffee), has(&colour, Green)));
    model.require(same(has(&nation, Ukrainian), has(&drink, Tea)));
    model.require(left_of(&has(&colour, Ivory), &has(&colour, Green)));
    model.require(same(has(&sport, Golf), has(&pet, Snails)));
    model.require(same(has(&sport, Rowing), has(&colour, Yellow)));
    model.require(drink[2].is(Milk));
    model.require(nation[0].is(Norwegian));
    model.require(beside(has(&sport, Tennis), has(&pet, Fox)));
    model.require(beside(has(&sport, Rowing), has(&pet, Horse)));
    model.require(same(has(&sport, Cycling), has(&drink, Juice)));
    model.require(same(has(&nation, Japanese), has(&sport, Judo)));
    model.require(beside(has(&nation, Norwegian), has(&colour, Blue)));

    match model.solver()?.unique()? {
        Uniqueness::One(street) => {
            for at in 0..5 {
                let (who, drink) = (street.value(&nation[at]), street.value(&drink[at]));
                println!("{who:?}: {drink:?}, {:?}", street.value(&pet[at]));
            }
        }
        _ => println!("the clues do not settle it"),
    }
    Ok(())
}
