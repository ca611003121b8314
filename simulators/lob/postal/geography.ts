/** Code, name, the first three digits of its ZIP codes, and roughly its middle. Military regions have no middle. */
const STATE_TABLE = `
AL,ALABAMA,350-369,32.8,-86.8; AK,ALASKA,995-999,64.1,-152.3; AZ,ARIZONA,850-865,34.3,-111.7;
AR,ARKANSAS,716-729,34.9,-92.4; CA,CALIFORNIA,900-961,37.2,-119.5; CO,COLORADO,800-816,39,-105.5;
CT,CONNECTICUT,060-069,41.6,-72.7; DE,DELAWARE,197-199,39,-75.5; DC,DISTRICT OF COLUMBIA,200 202-205 569,38.9,-77;
FL,FLORIDA,320-339 341-349,28.6,-82.4; GA,GEORGIA,300-319 398-399,32.6,-83.4; HI,HAWAII,967-968,20.3,-156.4;
ID,IDAHO,832-838,44.4,-114.6; IL,ILLINOIS,600-629,40,-89.2; IN,INDIANA,460-479,39.9,-86.3; IA,IOWA,500-528,42.1,-93.5;
KS,KANSAS,660-679,38.5,-98.4; KY,KENTUCKY,400-427,37.5,-85.3; LA,LOUISIANA,700-714,31.1,-92; ME,MAINE,039-049,45.4,-69.2;
MD,MARYLAND,206-219,39.1,-76.8; MA,MASSACHUSETTS,010-027 055,42.3,-71.8; MI,MICHIGAN,480-499,44.3,-85.4;
MN,MINNESOTA,550-567,46.3,-94.3; MS,MISSISSIPPI,386-397,32.7,-89.7; MO,MISSOURI,630-658,38.4,-92.5;
MT,MONTANA,590-599,47.1,-109.6; NE,NEBRASKA,680-693,41.5,-99.8; NV,NEVADA,889-898,39.3,-116.6;
NH,NEW HAMPSHIRE,030-038,43.7,-71.6; NJ,NEW JERSEY,070-089,40.2,-74.7; NM,NEW MEXICO,870-884,34.4,-106.1;
NY,NEW YORK,005 100-149,43,-75.5; NC,NORTH CAROLINA,270-289,35.6,-79.4; ND,NORTH DAKOTA,580-588,47.5,-100.5;
OH,OHIO,430-459,40.3,-82.8; OK,OKLAHOMA,730-732 734-749,35.6,-97.5; OR,OREGON,970-979,43.9,-120.6;
PA,PENNSYLVANIA,150-196,40.9,-77.8; RI,RHODE ISLAND,028-029,41.7,-71.6; SC,SOUTH CAROLINA,290-299,33.9,-80.9;
SD,SOUTH DAKOTA,570-577,44.4,-100.2; TN,TENNESSEE,370-385,35.9,-86.4; TX,TEXAS,733 750-799 885,31.5,-99.3;
UT,UTAH,840-847,39.3,-111.7; VT,VERMONT,050-054 056-059,44.1,-72.7; VA,VIRGINIA,201 220-246,37.5,-78.9;
WA,WASHINGTON,980-994,47.4,-120.4; WV,WEST VIRGINIA,247-268,38.6,-80.6; WI,WISCONSIN,530-549,44.6,-90;
WY,WYOMING,820-831,43,-107.6; PR,PUERTO RICO,006-007 009,18.2,-66.4; VI,VIRGIN ISLANDS,008,18.3,-64.9;
GU,GUAM,969,13.4,144.8; MP,NORTHERN MARIANA ISLANDS,969,15.2,145.7; AS,AMERICAN SAMOA,967,-14.3,-170.7;
FM,MICRONESIA,969,6.9,158.2; MH,MARSHALL ISLANDS,969,7.1,171.2; PW,PALAU,969,7.5,134.6;
AA,ARMED FORCES AMERICAS,340; AE,ARMED FORCES EUROPE,090-098; AP,ARMED FORCES PACIFIC,962-966`;

export interface State {
  code: string;
  name: string;
  latitude: number | null;
  longitude: number | null;
  holds(zip: string): boolean;
}

const STATES = STATE_TABLE.split(";").map((row): State => {
  const [code = "", name = "", ranges = "", latitude, longitude] = row.trim().split(",");
  return {
    code,
    name,
    latitude: latitude ? Number(latitude) : null,
    longitude: longitude ? Number(longitude) : null,
    holds: (zip) =>
      ranges.split(" ").some((range) => zip.slice(0, 3) >= range.slice(0, 3) && zip.slice(0, 3) <= range.slice(-3)),
  };
});

export const stateNamed = (given: string): State | undefined =>
  STATES.find(({ code, name }) => code === given || name === given);

export const stateHolding = (zip: string): State | undefined => STATES.find((state) => state.holds(zip));

export interface Place {
  zip: string;
  city: string;
  state: string;
  county: string;
  county_fips: string;
  latitude: number;
  longitude: number;
}

const PLACE_TABLE: [string, string, string, string, string, number, number][] = [
  ["94107", "SAN FRANCISCO", "CA", "SAN FRANCISCO", "06075", 37.77, -122.39],
  ["97205", "PORTLAND", "OR", "MULTNOMAH", "41051", 45.52, -122.69],
  ["78701", "AUSTIN", "TX", "TRAVIS", "48453", 30.27, -97.74],
  ["80202", "DENVER", "CO", "DENVER", "08031", 39.75, -105],
  ["53703", "MADISON", "WI", "DANE", "55025", 43.08, -89.38],
  ["02110", "BOSTON", "MA", "SUFFOLK", "25025", 42.36, -71.05],
  ["30303", "ATLANTA", "GA", "FULTON", "13121", 33.75, -84.39],
  ["83702", "BOISE", "ID", "ADA", "16001", 43.63, -116.2],
  ["98101", "SEATTLE", "WA", "KING", "53033", 47.61, -122.33],
  ["27601", "RALEIGH", "NC", "WAKE", "37183", 35.77, -78.63],
  ["85701", "TUCSON", "AZ", "PIMA", "04019", 32.22, -110.97],
  ["10001", "NEW YORK", "NY", "NEW YORK", "36061", 40.75, -74],
  ["60601", "CHICAGO", "IL", "COOK", "17031", 41.89, -87.62],
  ["00926", "SAN JUAN", "PR", "SAN JUAN", "72127", 18.35, -66.05],
];

/** The few ZIP codes that are known in full, with those of the company and its customers among them. */
export const PLACES = PLACE_TABLE.map(
  ([zip, city, state, county, county_fips, latitude, longitude]): Place => ({
    zip,
    city,
    state,
    county,
    county_fips,
    latitude,
    longitude,
  }),
);

export const placeAt = (zip: string): Place | undefined => PLACES.find((place) => place.zip === zip);
